// What every domain has, so that elementwise operations and reductions agree.
#pragma once

#include "api/kernels/numbers.cuh"

namespace simcu::kernels {

template <class T>
SIMCU_INLINE bool is_nan(T x) {
  if constexpr (kIsComplex<T>) {
    return isnan(x.re) || isnan(x.im);
  } else if constexpr (std::is_floating_point_v<T>) {
    return isnan(x);
  } else {
    return false;
  }
}

template <class T>
SIMCU_INLINE T add(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return {x.re + y.re, x.im + y.im};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<Unsigned>(x) + static_cast<Unsigned>(y));
  } else {
    return x + y;
  }
}

template <class T>
SIMCU_INLINE T negate(T x) {
  if constexpr (kIsComplex<T>) {
    return {-x.re, -x.im};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(Unsigned{0} - static_cast<Unsigned>(x));
  } else {
    return -x;
  }
}

template <class T>
SIMCU_INLINE T multiply(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<Unsigned>(x) * static_cast<Unsigned>(y));
  } else {
    return x * y;
  }
}

template <class T>
SIMCU_INLINE bool equal(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return x.re == y.re && x.im == y.im;
  } else {
    return x == y;
  }
}

/// Complex values are ordered by their real parts, then by their imaginary parts.
template <class T>
SIMCU_INLINE bool less(T x, T y) {
  if constexpr (kIsComplex<T>) {
    return !is_nan(x) && !is_nan(y) && (x.re < y.re || (x.re == y.re && x.im < y.im));
  } else {
    return x < y;
  }
}

template <class T>
SIMCU_INLINE T minimum(T x, T y) {
  return is_nan(x) || less(x, y) ? x : y;
}

template <class T>
SIMCU_INLINE T maximum(T x, T y) {
  return is_nan(x) || less(y, x) ? x : y;
}

/// By squaring.
template <class T>
SIMCU_INLINE T whole_power(T base, Unsigned exponent) {
  T result = convert<T>(1);
  // Starting from a factor, not from 1, keeps 0 * infinity out of a complex product.
  for (bool started = false; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) {
      result = started ? multiply(result, base) : base;
      started = true;
    }
    base = multiply(base, base);
  }
  return result;
}

}  // namespace simcu::kernels
