// Cooperative groups, inline PTX, the device heap and the less common number types.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_bf16.h>

#include "tests/conformance/support.hpp"

namespace cg = cooperative_groups;
using namespace conformance;

namespace {

/// The bits that one thread computes from two operands which the compiler cannot see.
#define BITS_OF(x, y, ...)                                                                 \
  per_thread<unsigned>(1, [a = unsigned(x), b = unsigned(y)] __device__(int) -> unsigned { \
    [[maybe_unused]] unsigned r = a + b;                                                   \
    __VA_ARGS__;                                                                           \
  })[0]
#define CHECK_PTX(text, x, y, expected) \
  BOOST_CHECK_EQUAL(BITS_OF(x, y, asm(text : "=r"(r) : "r"(a), "r"(b)); return r), unsigned(expected))

__global__ void rotate_across_grid(int* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const auto rank = static_cast<int>(grid.thread_rank());
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(rank + 40) % static_cast<int>(grid.size())];
    grid.sync();
    values[rank] = next;
    grid.sync();
  }
}

__global__ void hand_over(int* out) {
  __shared__ int mailbox[32];
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = mailbox[31 - threadIdx.x];
  } else if (threadIdx.x < 64) {
    mailbox[threadIdx.x - 32] = static_cast<int>(threadIdx.x);
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  }
}

struct Animal {
  __device__ virtual ~Animal() = default;
  [[nodiscard]] __device__ virtual int legs() const { return 2; }
};
struct Centipede : Animal {
  __device__ explicit Centipede(int count) : pairs(count) {}
  [[nodiscard]] __device__ int legs() const override { return 2 * pairs; }
  int pairs;
};
__global__ void hatch(Animal** animals) {
  animals[threadIdx.x] = threadIdx.x % 2 ? new Centipede(static_cast<int>(threadIdx.x)) : new Animal;
}
__global__ void count_legs(int* out, Animal** animals) {
  out[threadIdx.x] = animals[threadIdx.x]->legs();
  delete animals[threadIdx.x];
}

__global__ void add_denormal(float* sums, float tiny) {
  __shared__ float in_shared;
  in_shared = 0;
  atomicAdd(&in_shared, tiny);
  atomicAdd(&sums[0], tiny);
  sums[1] = in_shared;
}

/// The most units in the last place by which `function` differs from `exact`, over `inputs`.
template <class Function>
double worst_error(const std::vector<float>& inputs, Function function, double (*exact)(double)) {
  const std::vector<float> results = simcu::map(function, simcu::to_device(inputs)).to_vector();
  double worst = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const double wanted = exact(inputs[i]);
    const auto rounded = static_cast<float>(wanted);
    if (results[i] == rounded || (std::isnan(results[i]) && std::isnan(wanted))) continue;
    const double error =
        std::abs(results[i] - wanted) / (std::nextafter(std::abs(rounded), INFINITY) - std::abs(rounded));
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(device_features)

BOOST_AUTO_TEST_CASE(a_cooperative_grid_meets_at_its_barrier) {
  const auto values = simcu::to_device(counting(5 * 32));
  int* address = values.data();
  int rounds = 3;
  void* arguments[] = {&address, &rounds};
  REQUIRE_CUDA(cudaLaunchCooperativeKernel(rotate_across_grid, 5, 32, arguments));
  CHECK_SAME(values.to_vector(), tabulate(160, [](int i) { return (i + 120) % 160; }));
  CHECK_SAME(per_thread<int>(1, [] __device__(int) -> int { return cg::this_grid().is_valid(); }), {0});
}

BOOST_AUTO_TEST_CASE(tiles_reduce_and_scan) {
  const auto large = [] __device__(int t) {
    return cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), t, cg::plus<int>());
  };
  CHECK_SAME(per_thread<int>(128, large), tabulate(128, [](int t) { return t < 64 ? 2016 : 6112; }));
  const auto scan = [] __device__(int) {
    return cg::exclusive_scan(cg::tiled_partition<8>(cg::this_thread_block()), 2);
  };
  CHECK_SAME(per_thread<int>(64, scan), tabulate(64, [](int t) { return t % 8 * 2; }));
}

BOOST_AUTO_TEST_CASE(partitions_rank_their_own_lanes) {
  const auto by_label = [] __device__(int t) {
    const auto group = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), t % 3);
    return 1000 * static_cast<int>(group.thread_rank()) + cg::reduce(group, t, cg::greater<int>());
  };
  CHECK_SAME(per_thread<int>(32, by_label),
             tabulate(32, [](int t) { return t / 3 * 1000 + (t % 3 == 2 ? 29 : 30 + t % 3); }));
}

BOOST_AUTO_TEST_CASE(a_numbered_barrier_orders_the_warps_that_reach_it) {
  CHECK_SAME(output_of(hand_over, 32, {1, 96}), tabulate(32, [](int t) { return 63 - t; }));
}

BOOST_AUTO_TEST_CASE(ptx_integer_instructions) {
  CHECK_PTX("mul.hi.s32 %0, %1, %2;", -2, 0x40000000, -1);
  CHECK_PTX("mad.lo.u32 %0, %1, %2, 5;", 6, 7, 47);
  CHECK_PTX("add.sat.s32 %0, %1, %2;", 0x7ffffff0, 100, 0x7fffffff);
  CHECK_PTX("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, 10, 0; }", 1, 2, 9);
  CHECK_PTX("shr.s32 %0, %1, %2;", 0x80000000, 40, -1);
  CHECK_PTX("shf.l.wrap.b32 %0, %1, %2, 36;", 0xf0000000, 1, 0x1f);
  CHECK_PTX("bfind.u32 %0, %1;", 0x500, 0, 10);
  CHECK_PTX("bfi.b32 %0, %1, %2, 4, 8;", 0xabc, 0xffffffff, 0xfffffbcf);
  CHECK_PTX("bfe.s32 %0, %1, %2, 8;", 0x90000000, 28, -7);
  CHECK_PTX("cvt.sat.u8.s32 %0, %1;", 300, 0, 255);
  CHECK_PTX("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l}; }", 0x11112222, 0, 0x22221111);
  CHECK_PTX("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; selp.u32 %0, 3, 4, q; }", -1, 1, 4);
  CHECK_PTX(
      "{ .reg .pred p; .reg .u32 n; mov.u32 n, %1; mov.u32 %0, 0; again%=: add.u32 %0, %0, n; sub.u32 n, n, 1;"
      "setp.ne.u32 p, n, 0; @p bra again%=; }",
      4, 0, 10);
}

BOOST_AUTO_TEST_CASE(ptx_float_instructions_round_as_told) {
  CHECK_PTX("add.rp.f32 %0, %1, %2;", 0x3f800000, 0x00800000, 0x3f800001);
  CHECK_PTX("mul.ftz.f32 %0, %1, %2;", 0x00800000, 0x3f000000, 0);
  CHECK_PTX("fma.rn.sat.f32 %0, %1, %2, 0f3F800000;", 0x40000000, 0x40000000, 0x3f800000);
  CHECK_PTX("cvt.rmi.s32.f32 %0, %1;", 0xbfc00000, 0, -2);
  CHECK_PTX("cvt.rz.f32.u32 %0, %1;", 0xffffffff, 0, 0x4f7fffff);
}

BOOST_AUTO_TEST_CASE(ptx_reaches_shared_memory_and_other_lanes) {
  const auto through_shared = [] __device__(int t) {
    __shared__ int cells[32];
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&cells[t]));
    int old = 0;
    int in_range = 0;
    asm volatile("st.shared.s32 [%1], %2; atom.shared.add.s32 %0, [%1+0], 100;"
                 : "=&r"(old)
                 : "r"(address), "r"(t)
                 : "memory");
    asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %0, 1, 31, -1; selp.s32 %1, 1, 0, p; }"
                 : "+r"(old), "=r"(in_range));
    return cells[t] + 1000 * old * in_range * static_cast<int>(__isShared(cells));
  };
  CHECK_SAME(per_thread<int>(32, through_shared), tabulate(32, [](int t) { return t + 100 + 1000 * ((t + 1) % 32); }));
}

BOOST_AUTO_TEST_CASE(packed_integer_intrinsics) {
  BOOST_CHECK_EQUAL(BITS_OF(0x01f08010, 0x02208010, return __vaddus4(a, b)), 0x03ffff20U);
  BOOST_CHECK_EQUAL(BITS_OF(0x01ff0510, 0x03000210, return __vsadu4(a, b)), 260U);
  BOOST_CHECK_EQUAL(BITS_OF(0x8000fffe, 0x0001ffff, return __vmaxs2(a, b)), 0x0001ffffU);
  BOOST_CHECK_EQUAL(BITS_OF(0x01020304, 0x01000300, return __vcmpeq4(a, b)), 0xff00ff00U);
  BOOST_CHECK_EQUAL(BITS_OF(0xff020304, 0x05010101, return __dp4a(int(a), int(b), 10)), 14U);
  BOOST_CHECK_EQUAL(BITS_OF(0b101100, 3, return __fns(a, b, 2)), 5U);
}

BOOST_AUTO_TEST_CASE(float_arithmetic_gives_one_nan_and_copies_keep_theirs) {
  BOOST_CHECK_EQUAL(BITS_OF(0, 0, return __float_as_uint(__uint_as_float(a) / __uint_as_float(b))), 0x7fffffffU);
  BOOST_CHECK_EQUAL(BITS_OF(0xffc01234, 1, return __float_as_uint(__uint_as_float(a) + __uint_as_float(b))),
                    0x7fffffffU);
  BOOST_CHECK_EQUAL(BITS_OF(0xffc01234, 1, const float f = __uint_as_float(a); return __float_as_uint(b ? f : f * 2)),
                    0xffc01234U);
}

BOOST_AUTO_TEST_CASE(a_float_atomic_flushes_denormals_in_global_memory_only) {
  CHECK_SAME(output_of(add_denormal, 2, {1, 1}, 1e-40F), {0.F, 1e-40F});
}

// The bounds are those that CUDA documents.
BOOST_AUTO_TEST_CASE(common_functions_are_accurate_over_all_floats) {
  std::vector<float> inputs{0.F, -0.F, 1.F, INFINITY, -INFINITY, NAN, 88.7F, -103.F};
  for (unsigned bits = 1; bits < 0xfff00000; bits += 0x7fff1) inputs.push_back(__builtin_bit_cast(float, bits));
  BOOST_CHECK_LE(worst_error(inputs, [] __device__(float x) { return expf(x); }, std::exp), 2);
  BOOST_CHECK_LE(worst_error(inputs, [] __device__(float x) { return logf(x); }, std::log), 1);
  BOOST_CHECK_LE(worst_error(inputs, [] __device__(float x) { return sinf(x); }, std::sin), 2);
  BOOST_CHECK_LE(worst_error(inputs, [] __device__(float x) { return cosf(x); }, std::cos), 2);
  BOOST_CHECK_LE(worst_error(inputs, [] __device__(float x) { return tanhf(x); }, std::tanh), 2);
  BOOST_CHECK_LE(
      worst_error(
          inputs, [] __device__(float x) { return powf(x, -2.5F); }, [](double x) { return std::pow(x, -2.5); }),
      4);
}

BOOST_AUTO_TEST_CASE(special_functions) {
  const auto values = per_thread<double>(3, [] __device__(int t) {
    return t == 0 ? erfcx(30.0) : t == 1 ? cyl_bessel_i0(2.0) : cyl_bessel_i1(-2.0);
  });
  BOOST_CHECK_CLOSE(values[0], 0.018795888861416751, 1e-11);
  BOOST_CHECK_CLOSE(values[1], std::cyl_bessel_i(0.0, 2.0), 1e-11);
  BOOST_CHECK_CLOSE(values[2], -std::cyl_bessel_i(1.0, 2.0), 1e-11);
}

BOOST_AUTO_TEST_CASE(bfloat16_rounds_once) {
  // 1.5 * (1 + 2^-7) is halfway between two values, and the tiny addend decides.
  BOOST_CHECK_EQUAL(BITS_OF(0x3fc0, 0x3f81,
                            return __bfloat16_as_ushort(
                                __hfma(__ushort_as_bfloat16(a), __ushort_as_bfloat16(b), __float2bfloat16(-1e-30F)))),
                    0x3fc1U);
  BOOST_CHECK_EQUAL(__bfloat16_as_ushort(__ll2bfloat16_ru((1LL << 62) + 1)), 0x5e81);
}

BOOST_AUTO_TEST_CASE(complex_division_does_not_overflow) {
  const auto parts = per_thread<float>(2, [] __device__(int t) {
    const cuComplex z = cuCdivf(make_cuComplex(0, 0x1p100F), make_cuComplex(0x1p99F, 0x1p99F));
    return t == 0 ? cuCrealf(z) : cuCimagf(z);
  });
  CHECK_SAME(parts, {1.F, 1.F});
}

BOOST_AUTO_TEST_CASE(objects_from_new_outlive_their_launch) {
  Animal** animals = nullptr;
  REQUIRE_CUDA(cudaMalloc(&animals, 8 * sizeof(void*)));
  hatch<<<1, 8>>>(animals);
  CHECK_SAME(output_of(count_legs, 8, {1, 8}, animals), {2, 2, 2, 6, 2, 10, 2, 14});
  REQUIRE_CUDA(cudaFree(animals));
  CHECK_SAME(per_thread<int>(1,
                             [] __device__(int) -> int {
                               void* volatile block = malloc(std::size_t{1} << 30);
                               return block == nullptr;
                             }),
             {1});
  CHECK_CUDA_FAILS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24), cudaErrorInvalidValue);
}

BOOST_AUTO_TEST_SUITE_END()
