#pragma once

namespace simcu {

/// NumPy's ufuncs of one operand.
enum class UnaryOp : char {
  Negative,
  Positive,
  Invert,
  Abs,
  Real,
  Imag,
  Conj,
  Floor,
  Ceil,
  Trunc,
  // These give floating-point values.
  Rint,
  Sqrt,
  Exp,
  Log,
  Log2,
  Log10,
  Sin,
  Cos,
  Tan,
  Sinh,
  Cosh,
  Tanh,
  // These give bool.
  IsNan,
  IsInf,
  IsFinite,
  LogicalNot,
};

/// NumPy's ufuncs of two operands.
enum class BinaryOp : char {
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Remainder,
  Power,
  Minimum,
  Maximum,
  Arctan2,
  Hypot,
  BitwiseAnd,
  BitwiseOr,
  BitwiseXor,
  LeftShift,
  RightShift,
  // These give bool.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  LogicalAnd,
  LogicalOr,
  LogicalXor,
};

enum class Reduction : char { Sum, Prod, Min, Max, Mean, Any, All };

}  // namespace simcu
