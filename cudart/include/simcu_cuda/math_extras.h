// What CUDA adds to <math.h> beyond Clang's own device headers.
#pragma once

// Clang declares these overloads of <cmath>, and leaves their definitions to the Toolkit's headers.
#define SIMCU_OVERLOAD(Result, name, parameters, ...) \
  static __device__ __forceinline__ Result name parameters { return name##f(__VA_ARGS__); }
#define SIMCU_UNARY(Result, name) SIMCU_OVERLOAD(Result, name, (float x), x)
#define SIMCU_BINARY(name, Second) SIMCU_OVERLOAD(float, name, (float x, Second y), x, y)
SIMCU_UNARY(float, acosh)
SIMCU_UNARY(float, asinh)
SIMCU_UNARY(float, atanh)
SIMCU_UNARY(float, cbrt)
SIMCU_UNARY(float, erf)
SIMCU_UNARY(float, erfc)
SIMCU_UNARY(float, exp2)
SIMCU_UNARY(float, expm1)
SIMCU_UNARY(float, lgamma)
SIMCU_UNARY(float, log1p)
SIMCU_UNARY(float, log2)
SIMCU_UNARY(float, logb)
SIMCU_UNARY(float, nearbyint)
SIMCU_UNARY(float, rint)
SIMCU_UNARY(float, round)
SIMCU_UNARY(float, tgamma)
SIMCU_UNARY(float, trunc)
SIMCU_UNARY(int, ilogb)
SIMCU_UNARY(long, lrint)
SIMCU_UNARY(long, lround)
SIMCU_UNARY(long long, llrint)
SIMCU_UNARY(long long, llround)
SIMCU_BINARY(copysign, float)
SIMCU_BINARY(fdim, float)
SIMCU_BINARY(fmax, float)
SIMCU_BINARY(fmin, float)
SIMCU_BINARY(hypot, float)
SIMCU_BINARY(nextafter, float)
SIMCU_BINARY(remainder, float)
SIMCU_BINARY(scalbln, long)
SIMCU_BINARY(scalbn, int)
SIMCU_OVERLOAD(float, fma, (float x, float y, float z), x, y, z)
SIMCU_OVERLOAD(float, remquo, (float x, float y, int* quotient), x, y, quotient)
#undef SIMCU_BINARY
#undef SIMCU_UNARY
#undef SIMCU_OVERLOAD
static __device__ __forceinline__ double nan(const char* /*payload*/) { return __builtin_nan(""); }
static __device__ __forceinline__ float nanf(const char* /*payload*/) { return __builtin_nanf(""); }

// Clang's headers have the device's min and max of two ints.
static __host__ inline int min(int a, int b) { return a < b ? a : b; }
static __host__ inline int max(int a, int b) { return a < b ? b : a; }

#define SIMCU_BOTH static __host__ __device__ __forceinline__
#define SIMCU_INTEGER_MIN_MAX(Result, A, B)                                                           \
  SIMCU_BOTH Result min(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? a : b; } \
  SIMCU_BOTH Result max(A a, B b) { return static_cast<Result>(a) < static_cast<Result>(b) ? b : a; }
#define SIMCU_UNSIGNED_MIN_MAX(Signed)                                     \
  SIMCU_INTEGER_MIN_MAX(unsigned Signed, unsigned Signed, unsigned Signed) \
  SIMCU_INTEGER_MIN_MAX(unsigned Signed, Signed, unsigned Signed)          \
  SIMCU_INTEGER_MIN_MAX(unsigned Signed, unsigned Signed, Signed)
#define SIMCU_FLOAT_MIN_MAX(Result, A, B, suffix)                                                          \
  SIMCU_BOTH Result min(A a, B b) { return fmin##suffix(static_cast<Result>(a), static_cast<Result>(b)); } \
  SIMCU_BOTH Result max(A a, B b) { return fmax##suffix(static_cast<Result>(a), static_cast<Result>(b)); }

SIMCU_INTEGER_MIN_MAX(long, long, long)
SIMCU_INTEGER_MIN_MAX(long long, long long, long long)
SIMCU_UNSIGNED_MIN_MAX(int)
SIMCU_UNSIGNED_MIN_MAX(long)
SIMCU_UNSIGNED_MIN_MAX(long long)
SIMCU_FLOAT_MIN_MAX(float, float, float, f)
SIMCU_FLOAT_MIN_MAX(double, double, double, )
SIMCU_FLOAT_MIN_MAX(double, float, double, )
SIMCU_FLOAT_MIN_MAX(double, double, float, )

static __host__ inline float rsqrtf(float x) { return 1.0F / sqrtf(x); }
static __host__ inline double rsqrt(double x) { return 1.0 / sqrt(x); }
SIMCU_BOTH float rsqrt(float x) { return rsqrtf(x); }
static __host__ inline unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
static __host__ inline unsigned umax(unsigned a, unsigned b) { return a < b ? b : a; }

#undef SIMCU_FLOAT_MIN_MAX
#undef SIMCU_UNSIGNED_MIN_MAX
#undef SIMCU_INTEGER_MIN_MAX
#undef SIMCU_BOTH

static __device__ __forceinline__ void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

#define SIMCU_DOT_PRODUCT(name, instruction, T, A, B)                        \
  static __device__ __forceinline__ T name(A a, B b, T sum) {                \
    asm(instruction " %0, %1, %2, %0;"                                       \
        : "+r"(sum)                                                          \
        : "r"(__builtin_bit_cast(int, a)), "r"(__builtin_bit_cast(int, b))); \
    return sum;                                                              \
  }
#define SIMCU_DOT_PRODUCTS(T, types, Bytes, Shorts)               \
  SIMCU_DOT_PRODUCT(__dp4a, "dp4a" types, T, T, T)                \
  SIMCU_DOT_PRODUCT(__dp4a, "dp4a" types, T, Bytes, Bytes)        \
  SIMCU_DOT_PRODUCT(__dp2a_lo, "dp2a.lo" types, T, T, T)          \
  SIMCU_DOT_PRODUCT(__dp2a_lo, "dp2a.lo" types, T, Shorts, Bytes) \
  SIMCU_DOT_PRODUCT(__dp2a_hi, "dp2a.hi" types, T, T, T)          \
  SIMCU_DOT_PRODUCT(__dp2a_hi, "dp2a.hi" types, T, Shorts, Bytes)
SIMCU_DOT_PRODUCTS(int, ".s32.s32", char4, short2)
SIMCU_DOT_PRODUCTS(unsigned, ".u32.u32", uchar4, ushort2)
#undef SIMCU_DOT_PRODUCTS
#undef SIMCU_DOT_PRODUCT

/// The position of the `offset`th set bit from `base` on, counting downwards if it is negative.
static __device__ __forceinline__ unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned at = base; at < 32; at += step) {
    if (mask >> at & 1 && (offset -= step) == 0) return at;
  }
  return ~0U;
}

static __device__ __forceinline__ float __tanhf(float x) { return tanhf(x); }

static __device__ __forceinline__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) << min(shift, 32U) >> 32;
}
static __device__ __forceinline__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) >> min(shift, 32U);
}
static __device__ __forceinline__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
static __device__ __forceinline__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}
