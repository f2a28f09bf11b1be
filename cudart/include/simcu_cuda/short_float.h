// A 16-bit float and its pair, included once for half and once for bfloat16. Each operation rounds once: float
// holds enough bits for + - * /. The includer defines SIMCU_ONE, SIMCU_PAIR, their raw forms, SIMCU_FRACTION_BITS,
// SIMCU_WIDENING_TO_PAIR, and SIMCU_NAME, which puts the type's name between two words.

#define SIMCU_WIDEN SIMCU_NAME(__, 2float)
#define SIMCU_BITS SIMCU_NAME(__, _as_ushort)
#define SIMCU_FROM_BITS SIMCU_NAME(__ushort_as_, )
#define SIMCU_BOTH __host__ __device__ inline
// Libraries turn these off in order to define their own.
#if SIMCU_NO_OPERATORS
#define SIMCU_OPERATORS(...)
#else
#define SIMCU_OPERATORS(...) __VA_ARGS__
#endif

struct __align__(2) SIMCU_ONE_RAW {
  unsigned short x;
};
struct __align__(4) SIMCU_PAIR_RAW {
  unsigned short x, y;
};

struct __align__(2) SIMCU_ONE {
  SIMCU_ONE() = default;
  __host__ __device__ constexpr SIMCU_ONE(SIMCU_ONE_RAW raw) : __x(raw.x) {}
  __host__ __device__ SIMCU_ONE(float value) : __x(__simcu::nearest<SIMCU_FRACTION_BITS>(value)) {}
  template <class T, std::enable_if_t<std::is_arithmetic<T>::value, int> = 0>
  __host__ __device__ SIMCU_ONE(T value)
      : __x(__simcu::round_to<SIMCU_FRACTION_BITS>(__simcu::as_double(value), __simcu::Rounding::Nearest)) {}

  __host__ __device__ constexpr operator SIMCU_ONE_RAW() const { return {__x}; }
  __host__ __device__ operator float() const { return __simcu::widen<SIMCU_FRACTION_BITS>(__x); }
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

struct __align__(4) SIMCU_PAIR {
  SIMCU_PAIR() = default;
  __host__ __device__ constexpr SIMCU_PAIR(SIMCU_ONE low, SIMCU_ONE high) : x(low), y(high) {}
  __host__ __device__ constexpr SIMCU_PAIR(SIMCU_PAIR_RAW raw) : x(SIMCU_ONE_RAW{raw.x}), y(SIMCU_ONE_RAW{raw.y}) {}
  __host__ __device__ operator SIMCU_PAIR_RAW() const {
    return {x.operator SIMCU_ONE_RAW().x, y.operator SIMCU_ONE_RAW().x};
  }

  SIMCU_ONE x, y;
};

SIMCU_BOTH SIMCU_ONE SIMCU_FROM_BITS(unsigned short bits) { return SIMCU_ONE_RAW{bits}; }
SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__short_as_, )(short bits) {
  return SIMCU_FROM_BITS(static_cast<unsigned short>(bits));
}
SIMCU_BOTH unsigned short SIMCU_BITS(SIMCU_ONE h) { return h.operator SIMCU_ONE_RAW().x; }
SIMCU_BOTH short SIMCU_NAME(__, _as_short)(SIMCU_ONE h) { return static_cast<short>(SIMCU_BITS(h)); }
SIMCU_BOTH float SIMCU_WIDEN(SIMCU_ONE h) { return h; }
SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__float2, )(float x) { return x; }
SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__double2, )(double x) { return x; }

#define SIMCU_FROM(name, T, suffix, mode)                                                                           \
  SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__##name##2, _##suffix)(T x) {                                                    \
    return SIMCU_FROM_BITS(__simcu::round_to<SIMCU_FRACTION_BITS>(__simcu::as_double(x), __simcu::Rounding::mode)); \
  }
#define SIMCU_FROM_AND_TO(name, T, suffix, mode, whole) \
  SIMCU_FROM(name, T, suffix, mode)                     \
  SIMCU_BOTH T SIMCU_NAME(__, 2##name##_##suffix)(SIMCU_ONE h) { return SIMCU_ONE(whole(SIMCU_WIDEN(h))); }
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

SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(make_, 2)(SIMCU_ONE low, SIMCU_ONE high) { return {low, high}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__halves2, 2)(SIMCU_ONE low, SIMCU_ONE high) { return {low, high}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_WIDENING_TO_PAIR(SIMCU_ONE h) { return {h, h}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__float2, 2_rn)(float x) { return {x, x}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
SIMCU_BOTH float2 SIMCU_NAME(__, 22float2)(SIMCU_PAIR h) { return make_float2(h.x, h.y); }
SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__low2, )(SIMCU_PAIR h) { return h.x; }
SIMCU_BOTH SIMCU_ONE SIMCU_NAME(__high2, )(SIMCU_PAIR h) { return h.y; }
SIMCU_BOTH float __low2float(SIMCU_PAIR h) { return h.x; }
SIMCU_BOTH float __high2float(SIMCU_PAIR h) { return h.y; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__low2, 2)(SIMCU_PAIR h) { return {h.x, h.x}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__high2, 2)(SIMCU_PAIR h) { return {h.y, h.y}; }
SIMCU_BOTH SIMCU_PAIR __lowhigh2highlow(SIMCU_PAIR h) { return {h.y, h.x}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__lows2, 2)(SIMCU_PAIR a, SIMCU_PAIR b) { return {a.x, b.x}; }
SIMCU_BOTH SIMCU_PAIR SIMCU_NAME(__highs2, 2)(SIMCU_PAIR a, SIMCU_PAIR b) { return {a.y, b.y}; }

namespace __simcu {
SIMCU_BOTH SIMCU_ONE clamp_to_unit(SIMCU_ONE h) {
  return SIMCU_WIDEN(h) > 1 ? SIMCU_ONE(1.0F) : SIMCU_WIDEN(h) > 0 ? h : SIMCU_ONE(0.0F);
}
}  // namespace __simcu

// `expression` is of the floats `x` and `y`.
#define SIMCU_UNARY(name, pair_name, expression) \
  SIMCU_BOTH SIMCU_ONE name(SIMCU_ONE a) {       \
    const float x = a;                           \
    return expression;                           \
  }                                              \
  SIMCU_BOTH SIMCU_PAIR pair_name(SIMCU_PAIR a) { return {name(a.x), name(a.y)}; }
#define SIMCU_BINARY(Result, name, pair_name, expression) \
  SIMCU_BOTH Result name(SIMCU_ONE a, SIMCU_ONE b) {      \
    const float x = a;                                    \
    const float y = b;                                    \
    return expression;                                    \
  }                                                       \
  SIMCU_BOTH SIMCU_PAIR pair_name(SIMCU_PAIR a, SIMCU_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define SIMCU_ARITHMETIC(name, pair_name, op)                             \
  SIMCU_BINARY(SIMCU_ONE, name, pair_name, x op y)                        \
  SIMCU_OPERATORS(                                                        \
      SIMCU_BOTH SIMCU_ONE operator op(SIMCU_ONE a, SIMCU_ONE b) {        \
        return name(a, b);                                                \
      } SIMCU_BOTH SIMCU_PAIR operator op(SIMCU_PAIR a, SIMCU_PAIR b) {   \
        return pair_name(a, b);                                           \
      } SIMCU_BOTH SIMCU_ONE& operator op##=(SIMCU_ONE& a, SIMCU_ONE b) { \
        return a = a op b;                                                \
      } SIMCU_BOTH SIMCU_PAIR& operator op##=(SIMCU_PAIR& a, SIMCU_PAIR b) { return a = a op b; })
#define SIMCU_FUSABLE(name, op)                                    \
  SIMCU_ARITHMETIC(__h##name, __h##name##2, op)                    \
  SIMCU_BINARY(SIMCU_ONE, __h##name##_rn, __h##name##2_rn, x op y) \
  SIMCU_BINARY(SIMCU_ONE, __h##name##_sat, __h##name##2_sat, __simcu::clamp_to_unit(SIMCU_ONE(x op y)))
#define SIMCU_COMPARISON(name, op, ordered, pair_test)                                                             \
  SIMCU_BINARY(bool, __h##name, __h##name##2, ordered)                                                             \
  SIMCU_BINARY(bool, __h##name##u, __h##name##u2, x != x || y != y || x op y)                                      \
  SIMCU_BOTH bool __hb##name##2(SIMCU_PAIR a, SIMCU_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  SIMCU_BOTH bool __hb##name##u2(SIMCU_PAIR a, SIMCU_PAIR b) {                                                     \
    return __h##name##u(a.x, b.x) && __h##name##u(a.y, b.y);                                                       \
  }                                                                                                                \
  SIMCU_OPERATORS(                                                                                                 \
      SIMCU_BOTH bool operator op(SIMCU_ONE a, SIMCU_ONE b) {                                                      \
        return SIMCU_WIDEN(a) op SIMCU_WIDEN(b);                                                                   \
      } SIMCU_BOTH bool operator op(SIMCU_PAIR a, SIMCU_PAIR b) { return pair_test(a, b); })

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
SIMCU_BINARY(SIMCU_ONE, __hmin, __hmin2, x == y && SIMCU_NAME(__, _as_short)(b) < 0 ? y : x == y ? x : fminf(x, y))
SIMCU_BINARY(SIMCU_ONE, __hmax, __hmax2, x == y && SIMCU_NAME(__, _as_short)(b) < 0 ? x : x == y ? y : fmaxf(x, y))
SIMCU_BINARY(SIMCU_ONE, __hmin_nan, __hmin2_nan, x != x || y != y ? SIMCU_ONE(x + y) : __hmin(a, b))
SIMCU_BINARY(SIMCU_ONE, __hmax_nan, __hmax2_nan, x != x || y != y ? SIMCU_ONE(x + y) : __hmax(a, b))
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

SIMCU_BOTH bool __hisnan(SIMCU_ONE h) { return __builtin_isnan(SIMCU_WIDEN(h)); }
SIMCU_BOTH SIMCU_PAIR __hisnan2(SIMCU_PAIR h) { return {SIMCU_ONE(__hisnan(h.x)), SIMCU_ONE(__hisnan(h.y))}; }
SIMCU_BOTH int __hisinf(SIMCU_ONE h) { return __builtin_isinf_sign(SIMCU_WIDEN(h)); }
SIMCU_BOTH SIMCU_ONE __hfma(SIMCU_ONE a, SIMCU_ONE b, SIMCU_ONE c) {
  return SIMCU_ONE(__simcu::sum_rounded_to_odd(double{SIMCU_WIDEN(a)} * SIMCU_WIDEN(b), SIMCU_WIDEN(c)));
}
SIMCU_BOTH SIMCU_ONE __hfma_relu(SIMCU_ONE a, SIMCU_ONE b, SIMCU_ONE c) {
  const SIMCU_ONE sum = __hfma(a, b, c);
  return SIMCU_WIDEN(sum) < 0 ? SIMCU_ONE(0.0F) : sum;
}
SIMCU_BOTH SIMCU_PAIR __hfma2_relu(SIMCU_PAIR a, SIMCU_PAIR b, SIMCU_PAIR c) {
  return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};
}
SIMCU_BOTH SIMCU_ONE __hfma_sat(SIMCU_ONE a, SIMCU_ONE b, SIMCU_ONE c) {
  return __simcu::clamp_to_unit(__hfma(a, b, c));
}
SIMCU_BOTH SIMCU_PAIR __hfma2(SIMCU_PAIR a, SIMCU_PAIR b, SIMCU_PAIR c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
SIMCU_BOTH SIMCU_PAIR __hfma2_sat(SIMCU_PAIR a, SIMCU_PAIR b, SIMCU_PAIR c) {
  return {__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)};
}
#if !SIMCU_NO_OPERATORS
SIMCU_BOTH SIMCU_ONE operator+(SIMCU_ONE h) { return h; }
SIMCU_BOTH SIMCU_ONE operator-(SIMCU_ONE h) { return __hneg(h); }
SIMCU_BOTH SIMCU_PAIR operator+(SIMCU_PAIR h) { return h; }
SIMCU_BOTH SIMCU_PAIR operator-(SIMCU_PAIR h) { return __hneg2(h); }
SIMCU_BOTH SIMCU_ONE& operator++(SIMCU_ONE& h) { return h += SIMCU_ONE(1.0F); }
SIMCU_BOTH SIMCU_ONE& operator--(SIMCU_ONE& h) { return h -= SIMCU_ONE(1.0F); }
SIMCU_BOTH SIMCU_ONE operator++(SIMCU_ONE& h, int) {
  const SIMCU_ONE old = h;
  ++h;
  return old;
}
SIMCU_BOTH SIMCU_ONE operator--(SIMCU_ONE& h, int) {
  const SIMCU_ONE old = h;
  --h;
  return old;
}
#endif

#ifdef __CUDA__
#define SIMCU_SHUFFLE(T, Bits, name, Lane)                                                                            \
  __device__ inline T name(unsigned mask, T value, Lane lane, int width = 32) {                                       \
    return __builtin_bit_cast(T,                                                                                      \
                              static_cast<Bits>(name(mask, unsigned{__builtin_bit_cast(Bits, value)}, lane, width))); \
  }
#define SIMCU_DEVICE_ONLY(T, Bits, add)                                                                     \
  SIMCU_SHUFFLE(T, Bits, __shfl_sync, int)                                                                  \
  SIMCU_SHUFFLE(T, Bits, __shfl_up_sync, unsigned)                                                          \
  SIMCU_SHUFFLE(T, Bits, __shfl_down_sync, unsigned)                                                        \
  SIMCU_SHUFFLE(T, Bits, __shfl_xor_sync, int)                                                              \
  __device__ inline T atomicAdd(T* address, T value) {                                                      \
    for (Bits expected = 0;;) {                                                                             \
      const T old = __builtin_bit_cast(T, expected);                                                        \
      const Bits seen =                                                                                     \
          atomicCAS(reinterpret_cast<Bits*>(address), expected, __builtin_bit_cast(Bits, add(old, value))); \
      if (seen == expected) return old;                                                                     \
      expected = seen;                                                                                      \
    }                                                                                                       \
  }
SIMCU_DEVICE_ONLY(SIMCU_ONE, unsigned short, __hadd)
SIMCU_DEVICE_ONLY(SIMCU_PAIR, unsigned, __hadd2)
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
#undef SIMCU_WIDEN
#undef SIMCU_BITS
#undef SIMCU_FROM_BITS
#undef SIMCU_NAME
#undef SIMCU_ONE
#undef SIMCU_PAIR
#undef SIMCU_ONE_RAW
#undef SIMCU_PAIR_RAW
#undef SIMCU_FRACTION_BITS
#undef SIMCU_WIDENING_TO_PAIR
#undef SIMCU_NO_OPERATORS

#undef SIMCU_OPERATORS
