// Shuffles, votes and matches.
#include "tests/conformance/support.hpp"

using namespace conformance;

/// Checks, for each thread `i` of a block, that the device's expression equals the host's.
#define CHECK_THREADS(Type, threads, on_device, on_host)     \
  CHECK_SAME(per_thread<Type>(threads,                       \
                              [] __device__(int i) -> Type { \
                                (void)i;                     \
                                return on_device;            \
                              }),                            \
             tabulate(threads, []([[maybe_unused]] int i) -> Type { return on_host; }))

namespace {

constexpr unsigned kAll = 0xffffffff;

template <class T>
__device__ T warp_sum(T value) {
  for (unsigned distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(kAll, value, distance);
  return __shfl_sync(kAll, value, 0);
}

__device__ int running_sum(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(kAll, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

__device__ int all_match(int value) {
  int equal = 0;
  const unsigned mask = __match_all_sync(kAll, value, &equal);
  return mask == (equal ? kAll : 0) ? equal != 0 : -1;
}

__device__ int mirror_through_shared(int value) {
  __shared__ int values[64];
  values[threadIdx.x] = value;
  __syncwarp();
  return values[threadIdx.x ^ 31];
}

__global__ void read_first_lane(unsigned* out) {
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[thread] = __shfl_sync(kAll, thread, 0);
}

__global__ void vote_after_exits(unsigned* out) {
  if (threadIdx.x >= 20) return;
  out[threadIdx.x] = __ballot_sync(kAll, 1);
}

__device__ int reduce_or_shuffle(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAll, value) + __reduce_min_sync(kAll, value);
#else
  return warp_sum(value) + __shfl_sync(kAll, value, 0);
#endif
}

}  // namespace

BOOST_AUTO_TEST_SUITE(warps)

BOOST_AUTO_TEST_CASE(an_indexed_shuffle_wraps_in_its_segment) {
  CHECK_THREADS(int, 64, __shfl_sync(kAll, i, 5), i / 32 * 32 + 5);
  CHECK_THREADS(int, 32, __shfl_sync(kAll, i, i + 3, 8), i / 8 * 8 + (i + 3) % 8);
  CHECK_THREADS(int, 32, __shfl_sync(kAll, i, -1), 31);
}

BOOST_AUTO_TEST_CASE(a_relative_shuffle_stops_at_its_segment) {
  CHECK_THREADS(int, 64, __shfl_up_sync(kAll, i, 3), i % 32 < 3 ? i : i - 3);
  CHECK_THREADS(int, 32, __shfl_up_sync(kAll, i, 1, 4), i % 4 == 0 ? i : i - 1);
  CHECK_THREADS(int, 32, __shfl_down_sync(kAll, i, 5, 16), i % 16 >= 11 ? i : i + 5);
  CHECK_THREADS(int, 32, __shfl_down_sync(kAll, i, 32), i);
}

BOOST_AUTO_TEST_CASE(a_butterfly_reads_earlier_segments_only) {
  CHECK_THREADS(int, 32, __shfl_xor_sync(kAll, i, 5), i ^ 5);
  CHECK_THREADS(int, 32, __shfl_xor_sync(kAll, i, 8, 8), i & ~8);
}

BOOST_AUTO_TEST_CASE(shuffles_carry_every_width) {
  CHECK_THREADS(float, 32, warp_sum(0.5F * static_cast<float>(i)), 248);
  CHECK_THREADS(double, 32, warp_sum(0x1p40 + i), 0x1p45 + 496);
  CHECK_THREADS(long long, 32, __shfl_xor_sync(kAll, -0x100000001LL * i, 1), -0x100000001LL * (i ^ 1));
  CHECK_THREADS(int, 32, running_sum(i), i*(i + 1) / 2);
  CHECK_THREADS(int, 32, reduce_or_shuffle(i - 5), 331);
}

BOOST_AUTO_TEST_CASE(warps_are_cut_from_the_linear_thread_number) {
  CHECK_SAME(output_of(read_first_lane, 96, {1, {6, 4, 4}}), tabulate(96, [](int i) { return i / 32 * 32U; }));
}

BOOST_AUTO_TEST_CASE(lanes_vote) {
  CHECK_THREADS(unsigned, 64, __ballot_sync(kAll, i % 4 == 0 || i >= 48), i < 32 ? 0x11111111 : 0xffff1111);
  CHECK_THREADS(int, 64, __all_sync(kAll, i != 40) != 0, i < 32);
  CHECK_THREADS(int, 64, __any_sync(kAll, i == 40) != 0, i >= 32);
  CHECK_THREADS(int, 96, __uni_sync(kAll, i > 40) != 0, i / 32 != 1);
}

BOOST_AUTO_TEST_CASE(exited_lanes_do_not_vote) {
  CHECK_SAME(output_of(vote_after_exits, 20, {1, 32}), std::vector<unsigned>(20, 0xfffff));
}

BOOST_AUTO_TEST_CASE(a_partial_warp_names_its_own_lanes) {
  CHECK_THREADS(unsigned, 37, __ballot_sync(i < 32 ? kAll : 0x1f, 1), i < 32 ? kAll : 0x1f);
}

BOOST_AUTO_TEST_CASE(disjoint_masks_are_independent) {
  CHECK_THREADS(int, 32, i % 2 ? __shfl_sync(0xaaaaaaaa, i, 31) : __shfl_xor_sync(0x55555555, i, 2),
                i % 2 ? 31 : i ^ 2);
}

BOOST_AUTO_TEST_CASE(calls_in_different_branches_meet) {
  CHECK_THREADS(int, 32, i < 16 ? __shfl_xor_sync(kAll, i, 16) + 100 : __shfl_xor_sync(kAll, -i, 16),
                i < 16 ? 84 - i : i - 16);
}

BOOST_AUTO_TEST_CASE(lanes_match_equal_values) {
  CHECK_THREADS(unsigned, 32, __match_any_sync(kAll, i % 4), 0x11111111U << i % 4);
  CHECK_THREADS(unsigned, 32, __match_any_sync(kAll, static_cast<long long>(i / 8) << 40), 0xffU << i / 8 * 8);
  CHECK_THREADS(int, 64, all_match(i / 40), i < 32);
}

BOOST_AUTO_TEST_CASE(the_active_mask_holds_the_caller_and_no_missing_lane) {
  CHECK_THREADS(unsigned, 40, __activemask() >> i % 32 & 1, 1);
  CHECK_THREADS(unsigned, 8, __activemask() >> 8, 0);
}

BOOST_AUTO_TEST_CASE(syncwarp_orders_memory) { CHECK_THREADS(int, 64, mirror_through_shared(i), i ^ 31); }

BOOST_AUTO_TEST_SUITE_END()
