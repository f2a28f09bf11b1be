// IEEE binary16 from and to wider types, as bits.
#pragma once

#include <host_defines.h>

namespace __simcu {

enum class Rounding : char { Nearest, Zero, Up, Down };

constexpr unsigned short kHalfNan = 0x7fff;

__host__ __device__ inline unsigned short round_to_half(double value, Rounding mode) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  const auto sign = static_cast<unsigned>(bits >> 48) & 0x8000;
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  const unsigned long long fraction = bits & ((1ULL << 52) - 1);
  if (exponent == 1024) return fraction != 0 ? kHalfNan : static_cast<unsigned short>(sign | 0x7c00);
  if (bits << 1 == 0) return static_cast<unsigned short>(sign);
  const bool away = mode == (sign != 0 ? Rounding::Down : Rounding::Up);
  if (exponent > 15) return static_cast<unsigned short>(sign | (away || mode == Rounding::Nearest ? 0x7c00 : 0x7bff));

  // Subnormal results keep fewer bits. The leading one, and any carry, add to the exponent field.
  const int dropped = exponent >= -14 ? 42 : exponent >= -35 ? 28 - exponent : 63;
  const unsigned long long significand = fraction | 1ULL << 52;
  const unsigned long long rest = significand & ((1ULL << dropped) - 1);
  const unsigned long long midpoint = 1ULL << (dropped - 1);
  const auto kept = static_cast<unsigned>(significand >> dropped);
  const bool up =
      mode == Rounding::Nearest ? rest > midpoint || (rest == midpoint && kept % 2 != 0) : away && rest != 0;
  const unsigned field = exponent >= -14 ? static_cast<unsigned>(exponent + 14) << 10 : 0;
  return static_cast<unsigned short>(sign | (field + kept + up));
}

__host__ __device__ inline unsigned short nearest_half(float value) {
#ifdef __CUDA_ARCH__
  return value != value ? kHalfNan : __builtin_bit_cast(unsigned short, static_cast<_Float16>(value));
#else
  return round_to_half(value, Rounding::Nearest);
#endif
}

__host__ __device__ inline float widen_half(unsigned short bits) {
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

}  // namespace __simcu
