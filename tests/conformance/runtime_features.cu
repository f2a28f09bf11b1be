// Graphs, occupancy, pools, priorities, peers and hints.
#include "tests/conformance/support.hpp"

using namespace conformance;

namespace {

__global__ void add_to(int* value, int amount) { *value += amount; }
__global__ void multiply_into(int* product, const int* factor) { *product *= *factor; }

struct Capture {
  Capture() { REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)); }
  cudaError_t end() { return cudaStreamEndCapture(stream, &graph); }

  simcu::Stream owner;
  simcu::Stream other_owner;
  cudaStream_t stream = reinterpret_cast<cudaStream_t>(owner.handle());
  cudaStream_t other = reinterpret_cast<cudaStream_t>(other_owner.handle());
  cudaGraph_t graph = nullptr;
};

struct WithEvent {
  WithEvent() {
    REQUIRE_CUDA(cudaEventCreate(&event));
    simcu::synchronize();
  }
  ~WithEvent() { cudaEventDestroy(event); }
  void order(cudaStream_t earlier, cudaStream_t later) const {
    REQUIRE_CUDA(cudaEventRecord(event, earlier));
    REQUIRE_CUDA(cudaStreamWaitEvent(later, event));
  }

  simcu::DeviceArray<int> values = zeros<int>(2);
  cudaEvent_t event = nullptr;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(runtime_features, WithEvent)

BOOST_AUTO_TEST_CASE(a_graph_runs_only_when_launched_and_keeps_its_forks) {
  int seen[2] = {};
  int calls = 0;
  Capture capture;
  order(capture.stream, capture.other);
  add_to<<<1, 1, 0, capture.stream>>>(values.data(), 2);
  add_to<<<1, 1, 0, capture.other>>>(values.data() + 1, 3);
  order(capture.other, capture.stream);
  multiply_into<<<1, 1, 0, capture.stream>>>(values.data(), values.data() + 1);
  REQUIRE_CUDA(cudaMemcpyAsync(seen, values.data(), sizeof seen, cudaMemcpyDeviceToHost, capture.stream));
  REQUIRE_CUDA(cudaLaunchHostFunc(capture.stream, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  REQUIRE_CUDA(capture.end());
  std::size_t nodes = 0;
  REQUIRE_CUDA(cudaGraphGetNodes(capture.graph, nullptr, &nodes));
  BOOST_CHECK_EQUAL(nodes, 5U);
  cudaGraphExec_t instance = nullptr;
  REQUIRE_CUDA(cudaGraphInstantiate(&instance, capture.graph));
  REQUIRE_CUDA(cudaGraphDestroy(capture.graph));
  CHECK_SAME(values.to_vector(), {0, 0});

  REQUIRE_CUDA(cudaGraphLaunch(instance, capture.stream));
  REQUIRE_CUDA(cudaGraphLaunch(instance, capture.other));
  REQUIRE_CUDA(cudaStreamSynchronize(capture.other));
  BOOST_CHECK_EQUAL(seen[0], 48);
  BOOST_CHECK_EQUAL(calls, 2);
  REQUIRE_CUDA(cudaGraphExecDestroy(instance));
}

BOOST_AUTO_TEST_CASE(an_update_gives_an_instance_new_arguments) {
  cudaGraphExec_t instance = nullptr;
  for (const int amount : {1, 10}) {
    Capture capture;
    add_to<<<1, 1, 0, capture.stream>>>(values.data(), amount);
    REQUIRE_CUDA(capture.end());
    cudaGraphExecUpdateResultInfo outcome;
    REQUIRE_CUDA(instance ? cudaGraphExecUpdate(instance, capture.graph, &outcome)
                          : cudaGraphInstantiate(&instance, capture.graph));
    REQUIRE_CUDA(cudaGraphLaunch(instance, nullptr));
    REQUIRE_CUDA(cudaGraphDestroy(capture.graph));
  }
  CHECK_SAME(values.to_vector(), {11, 0});
  REQUIRE_CUDA(cudaGraphExecDestroy(instance));
}

BOOST_AUTO_TEST_CASE(a_wait_spoils_a_capture) {
  Capture capture;
  CHECK_CUDA_FAILS(cudaStreamSynchronize(capture.stream), cudaErrorStreamCaptureUnsupported);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  REQUIRE_CUDA(cudaStreamIsCapturing(capture.stream, &status));
  BOOST_CHECK_EQUAL(status, cudaStreamCaptureStatusInvalidated);
  CHECK_CUDA_FAILS(capture.end(), cudaErrorStreamCaptureInvalidated);
  BOOST_CHECK(!capture.graph);
}

BOOST_AUTO_TEST_CASE(the_default_stream_cannot_be_used_beside_a_capture) {
  CHECK_CUDA_FAILS(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  Capture capture;
  CHECK_CUDA_FAILS(cudaEventRecord(event, nullptr), cudaErrorStreamCaptureImplicit);
  CHECK_CUDA_FAILS(capture.end(), cudaErrorStreamCaptureInvalidated);
}

BOOST_AUTO_TEST_CASE(a_fork_must_be_joined) {
  Capture capture;
  order(capture.stream, capture.other);
  add_to<<<1, 1, 0, capture.other>>>(values.data(), 1);
  CHECK_CUDA_FAILS(capture.end(), cudaErrorStreamCaptureUnjoined);
}

BOOST_AUTO_TEST_CASE(occupancy_follows_the_limits) {
  const simcu::DeviceProperties& device = simcu::device_properties(0);
  int blocks = 0;
  REQUIRE_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_to, 256, 0));
  BOOST_CHECK_EQUAL(blocks, device.max_threads_per_multiprocessor / 256);
  REQUIRE_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_to, 32, 47 << 10));
  BOOST_CHECK_EQUAL(blocks, device.shared_per_multiprocessor / (48 << 10));
  int threads = 0;
  REQUIRE_CUDA(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add_to));
  BOOST_CHECK_EQUAL(blocks * threads, device.multiprocessors * device.max_threads_per_multiprocessor);
}

BOOST_AUTO_TEST_CASE(a_pool_counts_its_memory) {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  REQUIRE_CUDA(cudaMemPoolCreate(&pool, &properties));
  const auto bytes = [&](cudaMemPoolAttr attribute) {
    std::uint64_t value = 1;
    REQUIRE_CUDA(cudaMemPoolGetAttribute(pool, attribute, &value));
    return value;
  };
  int* memory = nullptr;
  REQUIRE_CUDA(cudaMallocAsync(&memory, 4096, pool, nullptr));
  BOOST_CHECK_EQUAL(bytes(cudaMemPoolAttrUsedMemCurrent), 4096U);
  REQUIRE_CUDA(cudaFreeAsync(memory, nullptr));
  BOOST_CHECK_EQUAL(bytes(cudaMemPoolAttrUsedMemCurrent), 0U);
  BOOST_CHECK_EQUAL(bytes(cudaMemPoolAttrUsedMemHigh), 4096U);
  REQUIRE_CUDA(cudaMemPoolDestroy(pool));
  CHECK_CUDA_FAILS(cudaMemPoolTrimTo(pool, 0), cudaErrorInvalidValue);
}

BOOST_AUTO_TEST_CASE(a_priority_is_clamped_to_the_range) {
  int greatest = 0;
  REQUIRE_CUDA(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
  BOOST_CHECK_LT(greatest, 0);
  cudaStream_t stream = nullptr;
  REQUIRE_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1000));
  int priority = 0;
  REQUIRE_CUDA(cudaStreamGetPriority(stream, &priority));
  BOOST_CHECK_EQUAL(priority, greatest);
  REQUIRE_CUDA(cudaStreamDestroy(stream));
}

BOOST_AUTO_TEST_CASE(hints_are_for_managed_memory) {
  int* managed = nullptr;
  REQUIRE_CUDA(cudaMallocManaged(&managed, 64));
  REQUIRE_CUDA(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId));
  REQUIRE_CUDA(cudaMemAdvise(managed, 64, cudaMemAdviseSetReadMostly, 0));
  CHECK_CUDA_FAILS(cudaMemPrefetchAsync(managed, 1 << 24, 0), cudaErrorInvalidValue);
  CHECK_CUDA_FAILS(cudaMemPrefetchAsync(values.data(), 8, 0), cudaErrorInvalidValue);
  REQUIRE_CUDA(cudaFree(managed));
}

BOOST_AUTO_TEST_CASE(peers_copy_and_reach_each_other,
                     *boost::unit_test::precondition([](auto) { return simcu::device_count() > 1; })) {
  REQUIRE_CUDA(cudaSetDevice(1));
  const auto far = zeros<int>(1);
  add_to<<<1, 1>>>(far.data(), 7);
  REQUIRE_CUDA(cudaSetDevice(0));
  REQUIRE_CUDA(cudaMemcpyPeer(values.data(), 0, far.data(), 1, sizeof(int)));
  CHECK_SAME(values.to_vector(), {7, 0});
  int can = 0;
  REQUIRE_CUDA(cudaDeviceCanAccessPeer(&can, 0, 1));
  if (!can) return;
  REQUIRE_CUDA(cudaDeviceEnablePeerAccess(1, 0));
  CHECK_CUDA_FAILS(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  multiply_into<<<1, 1>>>(values.data(), far.data());
  CHECK_SAME(values.to_vector(), {49, 0});
  REQUIRE_CUDA(cudaDeviceDisablePeerAccess(1));
}

BOOST_AUTO_TEST_SUITE_END()
