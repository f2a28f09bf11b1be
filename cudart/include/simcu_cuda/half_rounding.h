// 16-bit floats from and to wider types, as bits. `Fraction` is 10 for half and 7 for bfloat16.
#pragma once

#include <host_defines.h>

#include <type_traits>

namespace __simcu {

enum class Rounding : char { Nearest, Zero, Up, Down };

constexpr unsigned short kHalfNan = 0x7fff;

template <int Fraction>
__host__ __device__ inline unsigned short round_to(double value, Rounding mode) {
  constexpr int kBias = (1 << (14 - Fraction)) - 1;
  constexpr unsigned kInfinity = (2 * kBias + 1) << Fraction;
  const auto bits = __builtin_bit_cast(unsigned long long, value);
  const auto sign = static_cast<unsigned>(bits >> 48) & 0x8000;
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  const unsigned long long fraction = bits & ((1ULL << 52) - 1);
  if (exponent == 1024) return fraction != 0 ? kHalfNan : static_cast<unsigned short>(sign | kInfinity);
  if (bits << 1 == 0) return static_cast<unsigned short>(sign);
  const bool away = mode == (sign != 0 ? Rounding::Down : Rounding::Up);
  if (exponent > kBias)
    return static_cast<unsigned short>(sign | (away || mode == Rounding::Nearest ? kInfinity : kInfinity - 1));

  // Subnormal results keep fewer bits. The leading one, and any carry, add to the exponent field.
  const int below_normal = exponent >= 1 - kBias ? 0 : 1 - kBias - exponent;
  const int dropped = below_normal > Fraction + 11 ? 63 : 52 - Fraction + below_normal;
  const unsigned long long significand = fraction | 1ULL << 52;
  const unsigned long long rest = significand & ((1ULL << dropped) - 1);
  const unsigned long long midpoint = 1ULL << (dropped - 1);
  const auto kept = static_cast<unsigned>(significand >> dropped);
  const bool up =
      mode == Rounding::Nearest ? rest > midpoint || (rest == midpoint && kept % 2 != 0) : away && rest != 0;
  const unsigned field = below_normal == 0 ? static_cast<unsigned>(exponent + kBias - 1) << Fraction : 0;
  return static_cast<unsigned short>(sign | (field + kept + up));
}

template <int Fraction>
__host__ __device__ inline unsigned short nearest(float value) {
  if (value != value) return kHalfNan;
  const auto bits = __builtin_bit_cast(unsigned, value);
  if (Fraction == 7) return static_cast<unsigned short>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#ifdef __CUDA_ARCH__
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(value));
#else
  return round_to<Fraction>(value, Rounding::Nearest);
#endif
}

template <int Fraction>
__host__ __device__ inline float widen(unsigned short bits) {
  if (Fraction == 7) return __builtin_bit_cast(float, unsigned{bits} << 16);
#ifdef __CUDA_ARCH__
  return __builtin_bit_cast(_Float16, bits);
#else
  const unsigned field = bits >> 10 & 31U;
  const unsigned fraction = bits & 0x3ffU;
  float magnitude = fraction != 0 ? __builtin_nanf("") : __builtin_inff();
  if (field != 31)
    magnitude = static_cast<float>(field == 0 ? fraction : fraction | 0x400) *
                static_cast<float>(1U << (field == 0 ? 0 : field - 1)) / 16777216.0F;
  return bits & 0x8000 ? -magnitude : magnitude;
#endif
}

/// An inexact result has its last bit set, so that rounding it again is the same as rounding once.
__host__ __device__ inline double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  const double error = (a - (sum - of_b)) + (b - of_b);
  if (!(error < 0 || error > 0)) return sum;
  const auto bits = __builtin_bit_cast(unsigned long long, sum);
  return __builtin_bit_cast(double, (bits - ((error < 0) != (sum < 0))) | 1);
}

template <class T, std::enable_if_t<!std::is_integral<T>::value || sizeof(T) < 8, int> = 0>
__host__ __device__ inline double as_double(T value) {
  return static_cast<double>(value);
}
template <class T, std::enable_if_t<std::is_integral<T>::value && sizeof(T) >= 8, int> = 0>
__host__ __device__ inline double as_double(T value) {
  return sum_rounded_to_odd(static_cast<double>(value - value % 2048), static_cast<double>(value % 2048));
}

}  // namespace __simcu
