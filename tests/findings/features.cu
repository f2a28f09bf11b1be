// Faults in the device heap, cooperative groups, counters, inline PTX and graphs.
#include <cooperative_groups.h>

#include "tests/findings/expect.hpp"

namespace {

enum class Misuse : char { None, PastEnd, AfterFree, FreedTwice, Unwritten };

__global__ void use_heap(int* out, Misuse misuse) {
  int* block = static_cast<int*>(malloc(8));
  block[misuse == Misuse::PastEnd ? 2 : 0] = 1;
  *out = block[misuse == Misuse::Unwritten ? 1 : 0];
  free(block);
  if (misuse == Misuse::AfterFree) *out = block[0];
  if (misuse == Misuse::FreedTwice) free(block);
}

__global__ void exchange(int* values, int barriers) {
  values[blockIdx.x] = 1;
  if (barriers > 0) cooperative_groups::this_grid().sync();
  values[2 + blockIdx.x] = values[1 - blockIdx.x];
  if (barriers > 1) cooperative_groups::this_grid().sync();
  values[blockIdx.x] = 2;
}

__global__ void take_tickets(int* counter, int resetting_ticket) {
  __threadfence();
  if (atomicAdd(counter, 1) == resetting_ticket) *counter = 0;
}

__global__ void load_by_ptx(int* values) { asm("ld.global.s32 %0, [%1+16];" : "=r"(values[0]) : "l"(values)); }
__global__ void wait_for_two_warps(int* /*unused*/) { asm volatile("bar.sync 1, 64;"); }
__global__ void increment_one(int* value) { ++*value; }

template <class Body>
std::string found_with_values(Body body) {
  const simcu::DeviceArray<int> values = simcu::to_device(std::vector<int>(4));
  simcu::synchronize();
  std::string kinds = kinds_found([&] { body(values.data()); });
  cudaGetLastError();
  return kinds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(features)

BOOST_AUTO_TEST_CASE(the_device_heap_is_checked) {
  const auto found = [](Misuse misuse) {
    return found_with_values([=](int* values) { use_heap<<<1, 1>>>(values, misuse); });
  };
  BOOST_TEST(found(Misuse::None) == "");
  BOOST_TEST(found(Misuse::PastEnd) == "out-of-bounds");
  BOOST_TEST(found(Misuse::AfterFree) == "use-after-free");
  BOOST_TEST(found(Misuse::FreedTwice) == "use-after-free");
  BOOST_TEST(found(Misuse::Unwritten) == "uninitialized");
}

BOOST_AUTO_TEST_CASE(a_grid_barrier_orders_only_what_it_separates) {
  const auto found = [](unsigned blocks, int barriers) {
    return found_with_values([&](int* values) {
      void* arguments[] = {&values, &barriers};
      cudaLaunchCooperativeKernel(exchange, blocks, 1, arguments);
    });
  };
  BOOST_TEST(found(2, 2) == "");
  // Often, since the block that leaves first must not make the other look stuck.
  for (int round = 0; round < 100; ++round) BOOST_TEST(found(2, 1) == "global-race");
  BOOST_TEST(found(100000, 2) == "invalid-launch");
  BOOST_TEST(found_with_values([](int* values) { exchange<<<2, 1>>>(values, 2); }) == "invalid-launch");
}

BOOST_AUTO_TEST_CASE(only_the_last_block_may_reset_the_counter) {
  BOOST_TEST(found_with_values([](int* values) { take_tickets<<<8, 1>>>(values, 7); }) == "");
  BOOST_TEST(found_with_values([](int* values) { take_tickets<<<8, 1>>>(values, 3); }) == "global-race");
}

BOOST_AUTO_TEST_CASE(inline_ptx_is_checked) {
  BOOST_TEST(found_with_values([](int* values) { load_by_ptx<<<1, 1>>>(values); }) == "out-of-bounds");
  BOOST_TEST(found_with_values([](int* values) { wait_for_two_warps<<<1, 32>>>(values); }) == "deadlock");
}

BOOST_AUTO_TEST_CASE(branches_of_a_graph_can_race) {
  const std::string kinds = found_with_values([](int* values) {
    cudaStream_t streams[2];
    cudaEvent_t event = nullptr;
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    cudaEventCreate(&event);
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, streams[0]);
    cudaStreamWaitEvent(streams[1], event);
    for (cudaStream_t stream : streams) increment_one<<<1, 1, 0, stream>>>(values);
    cudaEventRecord(event, streams[1]);
    cudaStreamWaitEvent(streams[0], event);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&instance, graph);
    cudaGraphLaunch(instance, streams[0]);
  });
  BOOST_TEST(kinds == "stream-race");
}

BOOST_AUTO_TEST_SUITE_END()
