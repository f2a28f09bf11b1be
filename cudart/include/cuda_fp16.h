// half and half2. Each operation rounds once: float holds enough bits for + - * /, and double for fma.
#pragma once
// Libraries test this name to learn that the types are there.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include <math.h>
#include <simcu_cuda/half_rounding.h>
#include <vector_functions.h>

#include <type_traits>

#define SIMCU_BOTH __host__ __device__ inline

struct __align__(2) __half_raw {
  unsigned short x;
};
struct __align__(4) __half2_raw {
  unsigned short x, y;
};

struct __align__(2) __half {
  __half() = default;
  __host__ __device__ constexpr __half(__half_raw raw) : __x(raw.x) {}
  __host__ __device__ __half(float value) : __x(__simcu::nearest_half(value)) {}
  template <class T, std::enable_if_t<std::is_arithmetic<T>::value, int> = 0>
  __host__ __device__ __half(T value)
      : __x(__simcu::round_to_half(static_cast<double>(value), __simcu::Rounding::Nearest)) {}

  __host__ __device__ constexpr operator __half_raw() const { return {__x}; }
  __host__ __device__ operator float() const { return __simcu::widen_half(__x); }
  // With these, `half + float` is ambiguous, as it is for nvcc.
  __host__ __device__ operator bool() const { return (__x & 0x7fff) != 0; }
  __host__ __device__ operator short() const { return saturate<short>(-32768, 32767); }
  __host__ __device__ operator unsigned short() const { return saturate<unsigned short>(0, 65535); }
  __host__ __device__ operator signed char() const { return saturate<signed char>(-128, 127); }
  __host__ __device__ operator unsigned char() const { return saturate<unsigned char>(0, 255); }
  __host__ __device__ operator int() const { return saturate<int>(-2147483647 - 1, 2147483647); }
  __host__ __device__ operator unsigned() const { return saturate<unsigned>(0, ~0U); }
  __host__ __device__ operator long() const { return static_cast<long>(operator long long()); }
  __host__ __device__ operator unsigned long() const { return operator unsigned long long(); }
  __host__ __device__ operator long long() const {
    return saturate<long long>(-__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__);
  }
  __host__ __device__ operator unsigned long long() const { return saturate<unsigned long long>(0, ~0ULL); }

 protected:
  unsigned short __x;

 private:
  template <class T>
  __host__ __device__ T saturate(T lowest, T highest) const {
    const float value = *this;
    if (value != value) return sizeof(T) == 8 ? static_cast<T>(1ULL << 63) : 0;
    return value <= static_cast<float>(lowest)    ? lowest
           : value >= static_cast<float>(highest) ? highest
                                                  : static_cast<T>(value);
  }
};

struct __align__(4) __half2 {
  __half2() = default;
  __host__ __device__ constexpr __half2(__half low, __half high) : x(low), y(high) {}
  __host__ __device__ constexpr __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  __host__ __device__ operator __half2_raw() const { return {x.operator __half_raw().x, y.operator __half_raw().x}; }

  __half x, y;
};

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;

SIMCU_BOTH __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
SIMCU_BOTH __half __short_as_half(short bits) { return __ushort_as_half(static_cast<unsigned short>(bits)); }
SIMCU_BOTH unsigned short __half_as_ushort(__half h) { return h.operator __half_raw().x; }
SIMCU_BOTH short __half_as_short(__half h) { return static_cast<short>(__half_as_ushort(h)); }
SIMCU_BOTH float __half2float(__half h) { return h; }
SIMCU_BOTH __half __float2half(float x) { return x; }
SIMCU_BOTH __half __double2half(double x) { return x; }

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#define SIMCU_FROM(name, T, suffix, mode)                                                             \
  SIMCU_BOTH __half __##name##2half_##suffix(T x) {                                                   \
    return __ushort_as_half(__simcu::round_to_half(static_cast<double>(x), __simcu::Rounding::mode)); \
  }
#define SIMCU_FROM_AND_TO(name, T, suffix, mode, whole) \
  SIMCU_FROM(name, T, suffix, mode)                     \
  SIMCU_BOTH T __half2##name##_##suffix(__half h) { return __half(whole(__half2float(h))); }
#define SIMCU_CONVERSIONS(suffix, mode, whole)                   \
  SIMCU_FROM(float, float, suffix, mode)                         \
  SIMCU_FROM_AND_TO(short, short, suffix, mode, whole)           \
  SIMCU_FROM_AND_TO(ushort, unsigned short, suffix, mode, whole) \
  SIMCU_FROM_AND_TO(int, int, suffix, mode, whole)               \
  SIMCU_FROM_AND_TO(uint, unsigned, suffix, mode, whole)         \
  SIMCU_FROM_AND_TO(ll, long long, suffix, mode, whole)          \
  SIMCU_FROM_AND_TO(ull, unsigned long long, suffix, mode, whole)
SIMCU_CONVERSIONS(rn, Nearest, rintf)
SIMCU_CONVERSIONS(rz, Zero, truncf)
SIMCU_CONVERSIONS(ru, Up, ceilf)
SIMCU_CONVERSIONS(rd, Down, floorf)

SIMCU_BOTH __half2 make_half2(__half low, __half high) { return {low, high}; }
SIMCU_BOTH __half2 __halves2half2(__half low, __half high) { return {low, high}; }
SIMCU_BOTH __half2 __half2half2(__half h) { return {h, h}; }
SIMCU_BOTH __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
SIMCU_BOTH __half2 __float2half2_rn(float x) { return {x, x}; }
SIMCU_BOTH __half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
SIMCU_BOTH float2 __half22float2(__half2 h) { return make_float2(h.x, h.y); }
SIMCU_BOTH __half __low2half(__half2 h) { return h.x; }
SIMCU_BOTH __half __high2half(__half2 h) { return h.y; }
SIMCU_BOTH float __low2float(__half2 h) { return h.x; }
SIMCU_BOTH float __high2float(__half2 h) { return h.y; }
SIMCU_BOTH __half2 __low2half2(__half2 h) { return {h.x, h.x}; }
SIMCU_BOTH __half2 __high2half2(__half2 h) { return {h.y, h.y}; }
SIMCU_BOTH __half2 __lowhigh2highlow(__half2 h) { return {h.y, h.x}; }
SIMCU_BOTH __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
SIMCU_BOTH __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }

namespace __simcu {
SIMCU_BOTH __half clamp_to_unit(__half h) {
  return __half2float(h) > 1 ? __half(1.0F) : __half2float(h) > 0 ? h : __half(0.0F);
}
}  // namespace __simcu

// `expression` is of the floats `x` and `y`.
#define SIMCU_UNARY(name, pair_name, expression) \
  SIMCU_BOTH __half name(__half a) {             \
    const float x = a;                           \
    return expression;                           \
  }                                              \
  SIMCU_BOTH __half2 pair_name(__half2 a) { return {name(a.x), name(a.y)}; }
#define SIMCU_BINARY(Result, name, pair_name, expression) \
  SIMCU_BOTH Result name(__half a, __half b) {            \
    const float x = a;                                    \
    const float y = b;                                    \
    return expression;                                    \
  }                                                       \
  SIMCU_BOTH __half2 pair_name(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define SIMCU_ARITHMETIC(name, pair_name, op)                                      \
  SIMCU_BINARY(__half, name, pair_name, x op y)                                    \
  SIMCU_BOTH __half operator op(__half a, __half b) { return name(a, b); }         \
  SIMCU_BOTH __half2 operator op(__half2 a, __half2 b) { return pair_name(a, b); } \
  SIMCU_BOTH __half& operator op##=(__half & a, __half b) { return a = a op b; }   \
  SIMCU_BOTH __half2& operator op##=(__half2 & a, __half2 b) { return a = a op b; }
#define SIMCU_FUSABLE(name, op)                                 \
  SIMCU_ARITHMETIC(__h##name, __h##name##2, op)                 \
  SIMCU_BINARY(__half, __h##name##_rn, __h##name##2_rn, x op y) \
  SIMCU_BINARY(__half, __h##name##_sat, __h##name##2_sat, __simcu::clamp_to_unit(x op y))
#define SIMCU_COMPARISON(name, op, ordered, pair_test)                                                              \
  SIMCU_BINARY(bool, __h##name, __h##name##2, ordered)                                                              \
  SIMCU_BINARY(bool, __h##name##u, __h##name##u2, x != x || y != y || x op y)                                       \
  SIMCU_BOTH bool __hb##name##2(__half2 a, __half2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }        \
  SIMCU_BOTH bool __hb##name##u2(__half2 a, __half2 b) { return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y); } \
  SIMCU_BOTH bool operator op(__half a, __half b) { return __half2float(a) op __half2float(b); }                    \
  SIMCU_BOTH bool operator op(__half2 a, __half2 b) { return pair_test(a, b); }

SIMCU_FUSABLE(add, +)
SIMCU_FUSABLE(sub, -)
SIMCU_FUSABLE(mul, *)
SIMCU_ARITHMETIC(__hdiv, __h2div, /)
SIMCU_COMPARISON(eq, ==, x == y, __hbeq2)
SIMCU_COMPARISON(ne, !=, x<y || x> y, __hbneu2)
SIMCU_COMPARISON(lt, <, x < y, __hblt2)
SIMCU_COMPARISON(le, <=, x <= y, __hble2)
SIMCU_COMPARISON(gt, >, x > y, __hbgt2)
SIMCU_COMPARISON(ge, >=, x >= y, __hbge2)
SIMCU_BINARY(__half, __hmin, __hmin2, x == y && __half_as_short(b) < 0 ? y : x == y ? x : fminf(x, y))
SIMCU_BINARY(__half, __hmax, __hmax2, x == y && __half_as_short(b) < 0 ? x : x == y ? y : fmaxf(x, y))
SIMCU_UNARY(__hneg, __hneg2, -x)
SIMCU_UNARY(__habs, __habs2, fabsf(x))
SIMCU_UNARY(hrcp, h2rcp, 1 / x)
SIMCU_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(x))
#define SIMCU_MATH(name) SIMCU_UNARY(h##name, h2##name, name##f(x))
SIMCU_MATH(sqrt)
SIMCU_MATH(ceil)
SIMCU_MATH(floor)
SIMCU_MATH(rint)
SIMCU_MATH(trunc)
SIMCU_MATH(sin)
SIMCU_MATH(cos)
SIMCU_MATH(tanh)
SIMCU_MATH(exp)
SIMCU_MATH(exp2)
SIMCU_MATH(exp10)
SIMCU_MATH(log)
SIMCU_MATH(log2)
SIMCU_MATH(log10)

SIMCU_BOTH bool __hisnan(__half h) { return (__half_as_ushort(h) & 0x7fff) > 0x7c00; }
SIMCU_BOTH int __hisinf(__half h) { return __half_as_ushort(h) == 0x7c00 ? 1 : __half_as_ushort(h) == 0xfc00 ? -1 : 0; }
SIMCU_BOTH __half __hfma(__half a, __half b, __half c) {
  return double{__half2float(a)} * __half2float(b) + __half2float(c);
}
SIMCU_BOTH __half __hfma_sat(__half a, __half b, __half c) { return __simcu::clamp_to_unit(__hfma(a, b, c)); }
SIMCU_BOTH __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
SIMCU_BOTH __half2 __hfma2_sat(__half2 a, __half2 b, __half2 c) {
  return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};
}
SIMCU_BOTH __half operator+(__half h) { return h; }
SIMCU_BOTH __half operator-(__half h) { return __hneg(h); }
SIMCU_BOTH __half2 operator+(__half2 h) { return h; }
SIMCU_BOTH __half2 operator-(__half2 h) { return __hneg2(h); }

#ifdef __CUDA__
#define SIMCU_SHUFFLE(T, Bits, name, Lane)                                                                            \
  __device__ inline T name(unsigned mask, T value, Lane lane, int width = 32) {                                       \
    return __builtin_bit_cast(T,                                                                                      \
                              static_cast<Bits>(name(mask, unsigned{__builtin_bit_cast(Bits, value)}, lane, width))); \
  }
#define SIMCU_DEVICE_ONLY(T, Bits)                                                                                    \
  SIMCU_SHUFFLE(T, Bits, __shfl_sync, int)                                                                            \
  SIMCU_SHUFFLE(T, Bits, __shfl_up_sync, unsigned)                                                                    \
  SIMCU_SHUFFLE(T, Bits, __shfl_down_sync, unsigned)                                                                  \
  SIMCU_SHUFFLE(T, Bits, __shfl_xor_sync, int)                                                                        \
  __device__ inline T atomicAdd(T* address, T value) {                                                                \
    for (Bits expected = 0;;) {                                                                                       \
      const T old = __builtin_bit_cast(T, expected);                                                                  \
      const Bits seen = atomicCAS(reinterpret_cast<Bits*>(address), expected, __builtin_bit_cast(Bits, old + value)); \
      if (seen == expected) return old;                                                                               \
      expected = seen;                                                                                                \
    }                                                                                                                 \
  }
SIMCU_DEVICE_ONLY(__half, unsigned short)
SIMCU_DEVICE_ONLY(__half2, unsigned)
#undef SIMCU_DEVICE_ONLY
#undef SIMCU_SHUFFLE
#endif

#undef SIMCU_MATH
#undef SIMCU_COMPARISON
#undef SIMCU_FUSABLE
#undef SIMCU_ARITHMETIC
#undef SIMCU_BINARY
#undef SIMCU_UNARY
#undef SIMCU_CONVERSIONS
#undef SIMCU_FROM_AND_TO
#undef SIMCU_FROM
#undef SIMCU_BOTH
