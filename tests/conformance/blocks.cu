// Grids, shared memory, barriers, atomics and fences.
#include <algorithm>
#include <climits>

#include "tests/conformance/support.hpp"

using namespace conformance;

namespace {

__global__ void count_visits(int* visits) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  ++visits[block * blockDim.x * blockDim.y * blockDim.z + thread];
}

__global__ void report_extents(unsigned* out) {
  const dim3 grid = gridDim;
  const uint3 block = blockDim;
  const unsigned extents[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z, warpSize};
  if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    memcpy(out, extents, sizeof extents);
  }
}

__global__ void transpose_tiles(int* out, const int* in, unsigned width) {
  __shared__ int tile[8][9];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 8 + threadIdx.y) * width + blockIdx.x * 8 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 8 + threadIdx.y) * width + blockIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__device__ int block_sum(int value) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = value;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();
  return partial[0];
}

__global__ void sum_blocks(int* sums, const int* in) {
  const int sum = block_sum(in[blockIdx.x * blockDim.x + threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void mix_shared(int* out) {
  __shared__ char fixed[3];
  extern __shared__ int words[];
  extern __shared__ float4 quads[];
  fixed[threadIdx.x] = static_cast<char>(threadIdx.x);
  words[threadIdx.x] = static_cast<int>(10 * threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = fixed[2 - threadIdx.x] + reinterpret_cast<int*>(quads)[2 - threadIdx.x];
}

__global__ void sum_through_shared(int* total, unsigned count) {
  extern __shared__ int ones[];
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) ones[i] = 1;
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) atomicAdd(total, ones[count - 1 - i]);
}

__global__ void reverse_live_threads(int* out, unsigned live) {
  __shared__ int values[128];
  if (threadIdx.x >= live) return;
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = values[live - 1 - threadIdx.x];
}

__global__ void rotate_in_global(int* __restrict__ values, int turns) {
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  for (int turn = 0; turn < turns; ++turn) {
    __syncthreads();
    const int next = values[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    values[threadIdx.x] = next;
  }
}

__global__ void vote_at_barriers(int* out) {
  const int votes[] = {__syncthreads_count(threadIdx.x % 3 == 0), __syncthreads_and(1) != 0,
                       __syncthreads_and(threadIdx.x != 70) != 0, __syncthreads_or(threadIdx.x == 70) != 0,
                       __syncthreads_or(0) != 0};
  if (threadIdx.x < 5) out[threadIdx.x] = votes[threadIdx.x];
}

__global__ void histogram(unsigned* bins) {
  __shared__ unsigned local[4];
  if (threadIdx.x < 4) local[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd_block(&local[min(threadIdx.x % 8, 3U)], 1);
  __syncthreads();
  if (threadIdx.x < 4) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void take_tickets(int* taken, int* next) { ++taken[atomicAdd(next, 1)]; }

template <class T, class Update>
__global__ void update_all(T* value, Update update) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  update(value, static_cast<T>(thread));
}

/// What `start` becomes when threads 0 to 255, in four blocks, each update it.
template <class T, class Update>
T after_all(T start, Update update) {
  const simcu::DeviceArray<T> value = simcu::to_device(std::vector<T>{start});
  simcu::launch(update_all<T, Update>, {4, 64}, value, update);
  return value.to_vector()[0];
}
#define AFTER_ALL(start, call)                       \
  after_all(start, [] __device__(auto* p, auto id) { \
    (void)id;                                        \
    call;                                            \
  })

__device__ void add_by_swapping(unsigned short* value, unsigned short addend) {
  for (unsigned short expected = 0;;) {
    const unsigned short seen = atomicCAS(value, expected, static_cast<unsigned short>(expected + addend));
    if (seen == expected) return;
    expected = seen;
  }
}

__global__ void report_old_values(unsigned* old, unsigned* value) {
  old[0] = atomicExch(value, 9U);
  old[1] = atomicCAS(value, 8U, 1U);
  old[2] = atomicDec(value, 5U);
  old[3] = atomicInc(value, 5U);
  old[4] = atomicDec(value, 7U);
  old[5] = atomicMin_system(value, 3U);
  old[6] = atomicMax_block(value, 0x80000000U);
  old[7] = atomicSub(value, 1U);
}

__global__ void count_under_lock(int* count, int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  volatile int* guarded = count;
  *guarded = *guarded + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void sum_in_last_block(int* total, int* partial, unsigned* arrived) {
  const int sum = block_sum(static_cast<int>(blockIdx.x));
  if (threadIdx.x != 0) return;
  partial[blockIdx.x] = sum;
  __threadfence();
  if (atomicInc(arrived, gridDim.x) != gridDim.x - 1) return;
  __threadfence();
  for (unsigned block = 0; block < gridDim.x; ++block) *total += partial[block];
}

__global__ void take_turns_downwards(int* order) {
  __shared__ volatile int finished;
  if (threadIdx.x == 0) finished = 0;
  __syncthreads();
  const int turn = static_cast<int>(blockDim.x - 1 - threadIdx.x);
  while (finished != turn) {
  }
  __threadfence_block();
  order[threadIdx.x] = turn == 0 ? 0 : order[threadIdx.x + 1] + 1;
  __threadfence_block();
  finished = turn + 1;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(blocks)

BOOST_AUTO_TEST_CASE(every_thread_of_a_grid_runs_once) {
  const std::pair<dim3, dim3> launches[] = {
      {1, 1}, {37, 33}, {2, 1024}, {{3, 5}, {7, 9}}, {{1, 300}, {1, 2}}, {{2, 3, 4}, {5, 3, 2}}, {1, {2, 8, 64}}};
  for (const auto& [grid, block] : launches) {
    const unsigned threads = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    CHECK_SAME(output_of(count_visits, threads, {grid, block}), std::vector<int>(threads, 1));
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_knows_its_extents) {
  CHECK_SAME(output_of(report_extents, 7, {{2, 3, 4}, {5, 6, 7}}), {2, 3, 4, 5, 6, 7, 32});
}

BOOST_AUTO_TEST_CASE(each_block_has_its_own_shared_memory) {
  CHECK_SAME(output_of(transpose_tiles, 576, {{3, 3}, {8, 8}}, simcu::to_device(counting(576)), 24),
             tabulate(576, [](int i) { return i % 24 * 24 + i / 24; }));
}

BOOST_AUTO_TEST_CASE(barriers_work_in_the_loops_of_called_functions) {
  for (const int threads : {1, 16, 256, 1024}) {
    CHECK_SAME(
        output_of(sum_blocks, 3, {3, threads, {}, threads * sizeof(int)}, simcu::to_device(counting(3 * threads))),
        tabulate(3, [=](int block) { return block * threads * threads + threads * (threads - 1) / 2; }));
  }
}

BOOST_AUTO_TEST_CASE(dynamic_shared_arrays_alias_each_other_and_no_static_one) {
  CHECK_SAME(output_of(mix_shared, 3, {1, 3, {}, 16}), {22, 11, 0});
}

BOOST_AUTO_TEST_CASE(more_shared_memory_takes_an_opt_in) {
  const int most = simcu::device_properties().shared_per_block_opt_in;
  const simcu::LaunchConfig config{1, 64, {}, most};
  CHECK_THROWS(simcu::InvalidLaunch, output_of(sum_through_shared, 1, config, most / 4), std::to_string(most));
  CHECK_THROWS(simcu::ValueError, simcu::allow_dynamic_shared(sum_through_shared, most + 1), std::to_string(most + 1));
  CHECK_CUDA_FAILS(cudaFuncSetAttribute(sum_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1),
                   cudaErrorInvalidValue);
  REQUIRE_CUDA(cudaFuncSetAttribute(sum_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  CHECK_SAME(output_of(sum_through_shared, 1, config, most / 4), {most / 4});
}

BOOST_AUTO_TEST_CASE(a_kernel_reports_its_static_shared_memory) {
  cudaFuncAttributes attributes;
  REQUIRE_CUDA(cudaFuncGetAttributes(&attributes, transpose_tiles));
  BOOST_CHECK_EQUAL(attributes.sharedSizeBytes, sizeof(int[8][9]));
}

BOOST_AUTO_TEST_CASE(a_barrier_does_not_wait_for_threads_that_returned) {
  CHECK_SAME(output_of(reverse_live_threads, 45, {1, 128}, 45), tabulate(45, [](int i) { return 44 - i; }));
}

BOOST_AUTO_TEST_CASE(a_barrier_orders_global_memory) {
  CHECK_SAME(output_of(rotate_in_global, 100, {1, 100}, 7), tabulate(100, [](int i) { return (i + 7) % 100; }));
}

BOOST_AUTO_TEST_CASE(barriers_count_votes) { CHECK_SAME(output_of(vote_at_barriers, 5, {1, 100}), {34, 1, 0, 1, 0}); }

BOOST_AUTO_TEST_CASE(atomics_lose_no_update) {
  BOOST_CHECK_EQUAL(AFTER_ALL(0, atomicAdd(p, id)), 32640);
  BOOST_CHECK_EQUAL(AFTER_ALL(0, atomicSub(p, id)), -32640);
  BOOST_CHECK_EQUAL(AFTER_ALL(0ULL, atomicAdd_system(p, id << 32)), 32640ULL << 32);
  BOOST_CHECK_EQUAL(AFTER_ALL(0.5F, atomicAdd(p, id)), 32640.5F);
  BOOST_CHECK_EQUAL(AFTER_ALL(0x1p40, atomicAdd(p, id)), 0x1p40 + 32640);
  BOOST_CHECK_EQUAL(AFTER_ALL(0, atomicMin(p, id - 100)), -100);
  BOOST_CHECK_EQUAL(AFTER_ALL(LLONG_MIN, atomicMax(p, id - 100)), 155);
  BOOST_CHECK_EQUAL(AFTER_ALL(0U, atomicMax(p, id << 24)), 0xff000000U);
  BOOST_CHECK_EQUAL(AFTER_ALL(~0ULL, atomicMin(p, (id + 1) << 55)), 1ULL << 55);
  BOOST_CHECK_EQUAL(AFTER_ALL(0x1000, atomicOr(p, id)), 0x10ff);
  BOOST_CHECK_EQUAL(AFTER_ALL(0xfffU, atomicAnd(p, ~id)), 0xf00U);
  BOOST_CHECK_EQUAL(AFTER_ALL(1ULL, atomicXor(p, id + 1)), 257ULL);
  BOOST_CHECK_EQUAL(AFTER_ALL(0U, atomicInc(p, 9)), 6U);
  BOOST_CHECK_EQUAL(AFTER_ALL(0U, atomicDec(p, 9)), 4U);
  BOOST_CHECK_EQUAL(AFTER_ALL(0.F, atomicExch(p, 2.5F)), 2.5F);
  BOOST_CHECK_EQUAL(AFTER_ALL(static_cast<unsigned short>(1), add_by_swapping(p, id)), 32641);
}

BOOST_AUTO_TEST_CASE(atomics_return_the_old_value) {
  CHECK_SAME(output_of(report_old_values, 8, {1, 1}, zeros<unsigned>(1)), {0, 9, 9, 5, 0, 7, 3, 0x80000000});
  CHECK_SAME(output_of(take_tickets, 1000, {10, 100}, zeros<int>(1)), std::vector<int>(1000, 1));
}

BOOST_AUTO_TEST_CASE(atomics_work_on_shared_memory) { CHECK_SAME(output_of(histogram, 4, {5, 80}), {50, 50, 50, 250}); }

BOOST_AUTO_TEST_CASE(a_lock_excludes_lanes_warps_and_blocks) {
  CHECK_SAME(output_of(count_under_lock, 1, {4, 48}, zeros<int>(1)), {192});
}

BOOST_AUTO_TEST_CASE(a_fence_publishes_to_the_last_block) {
  CHECK_SAME(output_of(sum_in_last_block, 1, {20, 64, {}, 256}, simcu::DeviceArray<int>({20}), zeros<unsigned>(1)),
             {190 * 64});
}

BOOST_AUTO_TEST_CASE(spinning_threads_let_the_rest_of_their_block_run) {
  CHECK_SAME(output_of(take_turns_downwards, 40, {1, 40}), tabulate(40, [](int i) { return 39 - i; }));
}

BOOST_AUTO_TEST_SUITE_END()
