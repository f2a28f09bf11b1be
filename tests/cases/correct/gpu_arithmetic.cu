// Arithmetic where a GPU and a CPU differ: saturating float-to-int casts, directed rounding, fused
// multiply-add, NaN handling and bit intrinsics at their edge values. A simulator that maps these
// to plain host instructions gets different bits. Inputs arrive at run time to prevent folding.
#include <cstdio>
#include <limits>
#define CHECK(...)                                                  \
  do {                                                              \
    if (cudaError_t e_ = (__VA_ARGS__)) {                           \
      printf("FAIL line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      return 1;                                                     \
    }                                                               \
  } while (0)

struct Inputs {
  float nan, huge, one, tiny, ulp, twoAndHalf;
  unsigned zero, low, high;
};

// Each case is an expression and the 32 bits it must produce.
#define CASES(X)                                                                  \
  X(static_cast<int>(in.huge), 0x7fffffff)                                        \
  X(static_cast<int>(-in.huge), 0x80000000)                                       \
  X(static_cast<int>(in.nan), 0)                                                  \
  X(static_cast<unsigned>(in.huge), 0xffffffff)                                   \
  X(static_cast<unsigned>(-in.twoAndHalf), 0)                                     \
  X(static_cast<unsigned>(in.nan), 0)                                             \
  X(__float2int_rn(in.twoAndHalf), 2)                                             \
  X(__float2int_rd(-in.twoAndHalf), 0xfffffffd)                                   \
  X(__funnelshift_l(in.low, in.high, in.zero + 8), 0x23456789)                    \
  X(__funnelshift_r(in.low, in.high, in.zero + 36), 0x789abcde)  /* wraps to 4 */ \
  X(__funnelshift_rc(in.low, in.high, in.zero + 36), 0x01234567) /* clamps */     \
  X(__umulhi(in.low, in.low), 0x4a0955b6)                                         \
  X(__fmaf_rn(in.one + in.ulp, in.one - in.ulp, -in.one), 0xa8800000)             \
  X(__fadd_rn(__fmul_rn(in.one + in.ulp, in.one - in.ulp), -in.one), 0)           \
  X(__fadd_rd(in.one, in.tiny), 0x3f800000)                                       \
  X(__fadd_ru(in.one, in.tiny), 0x3f800001)                                       \
  X(__fadd_rd(in.one, -in.tiny), 0x3f7fffff)                                      \
  X(__fadd_rd(in.one, -in.one), 0x80000000)                                       \
  X(__popc(in.low), 20)                                                           \
  X(__clz(in.zero), 32)                                                           \
  X(__clz(in.high), 7)                                                            \
  X(__ffs(in.zero), 0)                                                            \
  X(__ffs(in.high - 7), 6)                                                        \
  X(__brev(in.high), 0xe6a2c480)                                                  \
  X(__saturatef(in.huge), 0x3f800000)                                             \
  X(__saturatef(-in.twoAndHalf), 0)                                               \
  X(__saturatef(in.nan), 0)                                                       \
  X(fminf(in.nan, in.one), 0x3f800000)                                            \
  X(fminf(in.one, in.nan), 0x3f800000)

#define DESCRIBE(expression, want) {#expression, want},
const struct {
  const char* what;
  unsigned want;
} kCases[] = {CASES(DESCRIBE)};
constexpr int kCount = sizeof kCases / sizeof kCases[0];

__device__ unsigned bits(int value) { return value; }
__device__ unsigned bits(unsigned value) { return value; }
__device__ unsigned bits(float value) { return __float_as_uint(value); }

#define EVALUATE(expression, want) *out++ = bits(expression);
__global__ void evaluate(Inputs in, unsigned* out) { CASES(EVALUATE) }

int main() {
  const Inputs in = {
      std::numeric_limits<float>::quiet_NaN(), 1e20f, 1.0f, 0x1p-40f, 0x1p-23f, 2.5f, 0u, 0x89abcdefu, 0x01234567u};
  unsigned *out, got[kCount];
  CHECK(cudaMalloc(&out, sizeof got));
  evaluate<<<1, 1>>>(in, out);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(out));
  for (int i = 0; i < kCount; ++i)
    if (got[i] != kCases[i].want) {
      printf("FAIL %s: got %#x, want %#x\n", kCases[i].what, got[i], kCases[i].want);
      return 1;
    }
  puts("PASS");
  return 0;
}
