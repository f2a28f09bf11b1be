// Integers are computed in 64 bits. The store drops the high ones, so narrower types wrap.
#pragma once

#include "api/kernels/arithmetic.cuh"

namespace simcu::kernels {

template <class T>
struct IntegerOps {
  static SIMCU_INLINE bool is_negative(T x) { return std::is_signed_v<T> && static_cast<Signed>(x) < 0; }

  static SIMCU_INLINE T divide(bool wants_remainder, T x, T y) {
    if (y == 0) return 0;
    if (is_negative(y) && negate(y) == 1) return wants_remainder ? 0 : negate(x);
    const T quotient = x / y;
    const T remainder = x - quotient * y;
    const bool rounded_up = remainder != 0 && is_negative(remainder) != is_negative(y);
    if (wants_remainder) return rounded_up ? remainder + y : remainder;
    return rounded_up ? quotient - 1 : quotient;
  }

  static SIMCU_INLINE bool is_infinite(T /*x*/) { return false; }

  static SIMCU_INLINE T apply(UnaryOp op, T x) {
    switch (op) {
      case UnaryOp::Invert:
        return ~x;
      case UnaryOp::Abs:
        return is_negative(x) ? negate(x) : x;
      case UnaryOp::Imag:
        return 0;
      default:
        return x;
    }
  }

  static SIMCU_INLINE T apply(BinaryOp op, T x, T y) {
    const bool shifts_all_out = static_cast<Unsigned>(y) >= 64;
    switch (op) {
      case BinaryOp::FloorDivide:
      case BinaryOp::Remainder:
        return divide(op == BinaryOp::Remainder, x, y);
      case BinaryOp::Power:
        return whole_power(x, static_cast<Unsigned>(y));
      case BinaryOp::BitwiseAnd:
        return x & y;
      case BinaryOp::BitwiseOr:
        return x | y;
      case BinaryOp::BitwiseXor:
        return x ^ y;
      case BinaryOp::LeftShift:
        return shifts_all_out ? 0 : static_cast<T>(static_cast<Unsigned>(x) << y);
      default:
        return shifts_all_out ? negate(static_cast<T>(is_negative(x))) : x >> y;
    }
  }
};

}  // namespace simcu::kernels
