#pragma once

#include "api/kernels/arithmetic.cuh"

namespace simcu::kernels {

template <class R>
struct ComplexOps {
  using T = Complex<R>;

  /// Smith's method, which avoids the overflow of squaring the divisor.
  static SIMCU_INLINE T divide(T x, T y) {
    if (y.re == 0 && y.im == 0) return {x.re / fabs(y.re), x.im / fabs(y.re)};
    if (fabs(y.re) >= fabs(y.im)) {
      const R ratio = y.im / y.re;
      const R scale = 1 / (y.re + y.im * ratio);
      return {(x.re + x.im * ratio) * scale, (x.im - x.re * ratio) * scale};
    }
    const R ratio = y.re / y.im;
    const R scale = 1 / (y.im + y.re * ratio);
    return {(x.re * ratio + x.im) * scale, (x.im * ratio - x.re) * scale};
  }

  /// A zero `factor` gives zero even if `size` is infinite.
  static SIMCU_INLINE R scaled(R size, R factor) { return factor == 0 ? factor * copysign(R{1}, size) : size * factor; }

  static SIMCU_INLINE T square_root(T z) {
    if (isinf(z.im)) return {fabs(z.im), z.im};
    if (z.re == 0 && z.im == 0) return {0, z.im};
    // Scaling by a power of four keeps the sum from overflowing or losing bits.
    const R root = fmax(fabs(z.re), fabs(z.im)) > 1 ? R{0.5} : R{0x1p30};
    const R re = z.re * root * root;
    const R larger = sqrt((fabs(re) + hypot(re, z.im * root * root)) / 2) / root;
    const R smaller = fabs(z.im) / (2 * larger);
    return z.re < 0 ? T{smaller, copysign(larger, z.im)} : T{larger, copysign(smaller, z.im)};
  }

  static SIMCU_INLINE T exponential(T z) {
    const R size = exp(z.re);
    return size == 0 && !isfinite(z.im) ? T{0, 0} : T{size * cos(z.im), scaled(size, sin(z.im))};
  }

  static SIMCU_INLINE T logarithm(T z) {
    const R large = fmax(fabs(z.re), fabs(z.im));
    const R small = fmin(fabs(z.re), fabs(z.im));
    const R size = hypot(z.re, z.im);
    // Near the unit circle, the rounding of `size` would be most of its logarithm.
    const bool near_one = size > R{0.75} && size < R{1.5};
    return {near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(size), atan2(z.im, z.re)};
  }

  static SIMCU_INLINE T hyperbolic(UnaryOp op, T z) {
    const R sine = sin(z.im);
    const R cosine = cos(z.im);
    const R odd = sinh(z.re);
    const R even = cosh(z.re);
    if (op == UnaryOp::Sinh || op == UnaryOp::Sin) return {scaled(cosine, odd), scaled(even, sine)};
    if (op == UnaryOp::Cosh || op == UnaryOp::Cos)
      return {even * cosine, odd == 0 ? scaled(sine, odd) : scaled(odd, sine)};
    const R divisor = odd * odd + cosine * cosine;
    return {fabs(z.re) > 20 ? copysign(R{1}, z.re) : odd * even / divisor, sine == 0 ? sine : sine * cosine / divisor};
  }

  /// The circular functions are the hyperbolic ones of i z.
  static SIMCU_INLINE T trigonometric(UnaryOp op, T z) {
    const bool circular = op == UnaryOp::Sin || op == UnaryOp::Cos || op == UnaryOp::Tan;
    const T w = hyperbolic(op, circular ? T{-z.im, z.re} : z);
    return circular && op != UnaryOp::Cos ? T{w.im, -w.re} : w;
  }

  static SIMCU_INLINE T power(T x, T y) {
    if (!truth(y)) return {1, 0};
    if (!truth(x)) return y.re > 0 ? T{0, 0} : T{R{NAN}, R{NAN}};
    if (y.im != 0 || fabs(y.re) >= 100 || y.re != trunc(y.re)) return exponential(multiply(y, logarithm(x)));
    const T product = whole_power(x, static_cast<Unsigned>(fabs(y.re)));
    return y.re < 0 ? divide({1, 0}, product) : product;
  }

  static SIMCU_INLINE bool is_infinite(T z) { return isinf(z.re) || isinf(z.im); }

  static SIMCU_INLINE T apply(UnaryOp op, T z) {
    switch (op) {
      case UnaryOp::Positive:
      case UnaryOp::Real:
        return z;
      case UnaryOp::Abs:
        return {hypot(z.re, z.im), 0};
      case UnaryOp::Imag:
        return {z.im, 0};
      case UnaryOp::Conj:
        return {z.re, -z.im};
      case UnaryOp::Rint:
        return {rint(z.re), rint(z.im)};
      case UnaryOp::Sqrt:
        return square_root(z);
      case UnaryOp::Exp:
        return exponential(z);
      case UnaryOp::Log:
      case UnaryOp::Log2:
      case UnaryOp::Log10: {
        const auto factor = static_cast<R>(op == UnaryOp::Log ? 1 : op == UnaryOp::Log2 ? M_LOG2E : M_LOG10E);
        const T natural = logarithm(z);
        return {natural.re * factor, natural.im * factor};
      }
      default:
        return trigonometric(op, z);
    }
  }

  static SIMCU_INLINE T apply(BinaryOp op, T x, T y) { return op == BinaryOp::Power ? power(x, y) : divide(x, y); }
};

}  // namespace simcu::kernels
