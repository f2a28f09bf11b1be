// NumPy 2's dtypes for each operation. They are constexpr, so that typed and untyped arrays follow one set of rules.
#pragma once

#include <simcu/dtype.hpp>
#include <simcu/operation_kinds.hpp>

namespace simcu::detail {

struct NumberType {
  using Kind = DType::Kind;
  Kind kind;
  std::size_t size;
  bool weak = false;  ///< Of a plain number, whose size takes no part in promotion.

  [[nodiscard]] constexpr bool is_integer() const { return kind == Kind::Int || kind == Kind::UInt; }
  [[nodiscard]] constexpr bool is_exact() const { return kind < Kind::Float; }
  [[nodiscard]] constexpr std::size_t real_size() const { return kind == Kind::Complex ? size / 2 : size; }
  /// Bool, integer, real and complex, in that order.
  [[nodiscard]] constexpr Kind category() const { return is_integer() ? Kind::Int : kind; }
};

inline constexpr NumberType kBoolType{DType::Kind::Bool, 1};
inline constexpr NumberType kInt8Type{DType::Kind::Int, 1};
inline constexpr NumberType kDoubleType{DType::Kind::Float, 8};

/// What a weak number is when nothing else decides.
constexpr NumberType settled(NumberType type) {
  if (!type.weak) return type;
  return type.kind == DType::Kind::Bool ? kBoolType
                                        : NumberType{type.category(), type.kind == DType::Kind::Complex ? 16U : 8U};
}

/// The narrowest floating-point type that holds `type`.
constexpr NumberType inexact(NumberType type) {
  return type.is_exact() ? NumberType{DType::Kind::Float, type.size < 8 ? 2 * type.size : 8} : type;
}

constexpr NumberType promote(NumberType a, NumberType b) {
  using Kind = DType::Kind;
  if (a.weak && b.weak) return promote(settled(a), settled(b));
  if (a.weak) return promote(b, a);
  if (b.weak) {
    if (b.category() <= a.category()) return a;
    return a.kind == Kind::Float ? promote(a, {Kind::Complex, 8}) : settled(b);
  }
  if (a.kind > b.kind) return promote(b, a);
  if (a.kind == Kind::Bool) return b;
  if (a.kind == b.kind) return a.size > b.size ? a : b;
  if (b.kind == Kind::UInt) {
    return a.size > b.size ? a : b.size < 8 ? NumberType{Kind::Int, 2 * b.size} : kDoubleType;
  }
  const std::size_t needed = inexact(a).size;
  return needed <= b.real_size() ? b : NumberType{b.kind, needed * (b.size / b.real_size())};
}

/// The type that an operand is converted to.
constexpr NumberType working_type(UnaryOp op, NumberType operand) {
  const NumberType type = settled(operand);
  if (op == UnaryOp::Conj && type.kind == DType::Kind::Bool) return kInt8Type;
  return op >= UnaryOp::Rint && op < UnaryOp::IsNan ? inexact(type) : type;
}

constexpr NumberType working_type(BinaryOp op, NumberType a, NumberType b) {
  const NumberType common = promote(a, b);
  switch (op) {
    case BinaryOp::Divide:
      return common.is_exact() ? kDoubleType : common;
    case BinaryOp::Arctan2:
    case BinaryOp::Hypot:
      return a.weak || b.weak ? inexact(common) : promote(inexact(a), inexact(b));
    case BinaryOp::FloorDivide:
    case BinaryOp::Remainder:
    case BinaryOp::Power:
    case BinaryOp::LeftShift:
    case BinaryOp::RightShift:
      return common.kind == DType::Kind::Bool ? kInt8Type : common;
    default:
      return common;
  }
}

constexpr NumberType result_of(UnaryOp op, NumberType operand) {
  if (op >= UnaryOp::IsNan) return kBoolType;
  const NumberType type = working_type(op, operand);
  const bool gives_real = op == UnaryOp::Abs || op == UnaryOp::Real || op == UnaryOp::Imag;
  return gives_real && !type.is_exact() ? NumberType{DType::Kind::Float, type.real_size()} : type;
}

constexpr NumberType result_of(BinaryOp op, NumberType a, NumberType b) {
  return op >= BinaryOp::Equal ? kBoolType : working_type(op, a, b);
}

constexpr NumberType result_of(Reduction op, NumberType type) {
  if (op == Reduction::Any || op == Reduction::All) return kBoolType;
  if (op == Reduction::Min || op == Reduction::Max || !type.is_exact()) return type;
  if (op == Reduction::Mean) return kDoubleType;
  return {type.kind == DType::Kind::UInt ? DType::Kind::UInt : DType::Kind::Int, 8};
}

}  // namespace simcu::detail
