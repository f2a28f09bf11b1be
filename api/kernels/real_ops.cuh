// float16 is computed as float, which holds enough bits for + - * / and sqrt to round once.
#pragma once

#include "api/kernels/arithmetic.cuh"

namespace simcu::kernels {

template <class T>
struct RealOps {
  /// Python's rule: the remainder has the divisor's sign, and the quotient is the whole number that goes with it.
  static SIMCU_INLINE T divide(bool wants_remainder, T x, T y) {
    const T truncated = fmod(x, y);
    if (y == 0) return wants_remainder ? truncated : x / y;
    const bool rounded_up = truncated != 0 && (truncated < 0) != (y < 0);
    if (wants_remainder) return truncated == 0 ? copysign(T{0}, y) : rounded_up ? truncated + y : truncated;
    const T quotient = (x - truncated) / y - static_cast<T>(rounded_up);
    if (quotient == 0) return copysign(T{0}, x / y);
    const T below = floor(quotient);
    return quotient - below > T{0.5} ? below + 1 : below;
  }

  static SIMCU_INLINE bool is_infinite(T x) { return isinf(x); }

  static SIMCU_INLINE T apply(UnaryOp op, T x) {
    switch (op) {
      case UnaryOp::Abs:
        return fabs(x);
      case UnaryOp::Imag:
        return 0;
      case UnaryOp::Floor:
        return floor(x);
      case UnaryOp::Ceil:
        return ceil(x);
      case UnaryOp::Trunc:
        return trunc(x);
      case UnaryOp::Rint:
        return rint(x);
      case UnaryOp::Sqrt:
        return sqrt(x);
      case UnaryOp::Exp:
        return exp(x);
      case UnaryOp::Log:
        return log(x);
      case UnaryOp::Log2:
        return log2(x);
      case UnaryOp::Log10:
        return log10(x);
      case UnaryOp::Sin:
        return sin(x);
      case UnaryOp::Cos:
        return cos(x);
      case UnaryOp::Tan:
        return tan(x);
      case UnaryOp::Sinh:
        return sinh(x);
      case UnaryOp::Cosh:
        return cosh(x);
      case UnaryOp::Tanh:
        return tanh(x);
      default:
        return x;
    }
  }

  static SIMCU_INLINE T apply(BinaryOp op, T x, T y) {
    switch (op) {
      case BinaryOp::FloorDivide:
      case BinaryOp::Remainder:
        return divide(op == BinaryOp::Remainder, x, y);
      // A GPU's pow is not correctly rounded, and a square is expected to be.
      case BinaryOp::Power:
        return y == 2 ? x * x : pow(x, y);
      case BinaryOp::Arctan2:
        return atan2(x, y);
      case BinaryOp::Hypot:
        return hypot(x, y);
      default:
        return x / y;
    }
  }
};

}  // namespace simcu::kernels
