// The runtime API's queries, status codes and last error.
#include <cuda_profiler_api.h>

#include <thread>

#include "tests/conformance/support.hpp"

using namespace conformance;

BOOST_AUTO_TEST_SUITE(runtime)

BOOST_AUTO_TEST_CASE(both_apis_report_the_limits_of_every_gpu) {
  cudaDeviceProp device;
  REQUIRE_CUDA(cudaGetDeviceProperties(&device, 0));
  const simcu::DeviceProperties& same_device = simcu::device_properties(0);
  BOOST_CHECK_EQUAL(device.name, same_device.name);
  BOOST_CHECK_EQUAL(device.warpSize, 32);
  BOOST_CHECK_EQUAL(device.maxThreadsPerBlock, 1024);
  BOOST_CHECK_EQUAL(device.sharedMemPerBlock, 49152U);
  BOOST_CHECK_EQUAL(device.totalConstMem, 65536U);
  BOOST_CHECK_GE(device.major * 10 + device.minor, 75);
  BOOST_CHECK_GE(same_device.shared_per_block_opt_in, 65536);
  CHECK_SAME(same_device.max_block, {1024, 1024, 64});
  CHECK_SAME(same_device.max_grid, {2147483647, 65535, 65535});
  int multiprocessors = 0;
  REQUIRE_CUDA(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  BOOST_CHECK_EQUAL(multiprocessors, same_device.multiprocessors);
}

BOOST_AUTO_TEST_CASE(free_memory_is_part_of_the_total) {
  const auto held = zeros<int>(1 << 20);
  std::size_t free_bytes = 0;
  std::size_t total = 0;
  REQUIRE_CUDA(cudaMemGetInfo(&free_bytes, &total));
  BOOST_CHECK_LE(free_bytes + held.nbytes(), total);
  BOOST_CHECK_EQUAL(simcu::memory_info().total, total);
}

BOOST_AUTO_TEST_CASE(a_missing_device_is_refused) {
  int count = 0;
  REQUIRE_CUDA(cudaGetDeviceCount(&count));
  BOOST_CHECK_EQUAL(count, simcu::device_count());
  CHECK_CUDA_FAILS(cudaSetDevice(count), cudaErrorInvalidDevice);
  CHECK_THROWS(simcu::Error, simcu::set_device(-3), "-3");
  int current = -1;
  REQUIRE_CUDA(cudaGetDevice(&current));
  BOOST_CHECK_EQUAL(current, 0);
}

BOOST_AUTO_TEST_CASE(the_last_error_is_the_last_failure_until_it_is_read) {
  void* memory = nullptr;
  BOOST_CHECK_EQUAL(cudaSetDevice(-1), cudaErrorInvalidDevice);
  BOOST_CHECK_EQUAL(cudaMalloc(&memory, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  REQUIRE_CUDA(cudaDeviceSynchronize());
  BOOST_CHECK_EQUAL(cudaPeekAtLastError(), cudaErrorMemoryAllocation);
  BOOST_CHECK_EQUAL(cudaGetLastError(), cudaErrorMemoryAllocation);
  BOOST_CHECK_EQUAL(cudaGetLastError(), cudaSuccess);
}

BOOST_AUTO_TEST_CASE(each_host_thread_has_its_own_last_error) {
  cudaError_t in_thread = cudaSuccess;
  std::thread([&] {
    cudaSetDevice(-1);
    in_thread = cudaPeekAtLastError();
  }).join();
  BOOST_CHECK_EQUAL(in_thread, cudaErrorInvalidDevice);
  BOOST_CHECK_EQUAL(cudaGetLastError(), cudaSuccess);
}

BOOST_AUTO_TEST_CASE(errors_have_cudas_names_and_numbers) {
  BOOST_CHECK_EQUAL(cudaGetErrorName(static_cast<cudaError_t>(2)), "cudaErrorMemoryAllocation");
  BOOST_CHECK_EQUAL(cudaGetErrorName(static_cast<cudaError_t>(700)), "cudaErrorIllegalAddress");
  BOOST_CHECK_EQUAL(cudaGetErrorString(cudaSuccess), "no error");
  BOOST_CHECK_EQUAL(cudaGetErrorString(static_cast<cudaError_t>(998)), "unrecognized error code");
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_invalid_values) {
  void* memory = nullptr;
  cudaStream_t stream = nullptr;
  CHECK_CUDA_FAILS(cudaMallocManaged(&memory, 4, 0), cudaErrorInvalidValue);
  CHECK_CUDA_FAILS(cudaStreamCreateWithFlags(&stream, 0x100), cudaErrorInvalidValue);
  CHECK_CUDA_FAILS(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);
}

BOOST_AUTO_TEST_CASE(calls_with_nothing_to_do_succeed) {
  BOOST_CHECK_EQUAL(cudaFree(nullptr), cudaSuccess);
  BOOST_CHECK_EQUAL(cudaProfilerStart(), cudaSuccess);
  BOOST_CHECK_EQUAL(cudaProfilerStop(), cudaSuccess);
}

BOOST_AUTO_TEST_CASE(elapsed_time_needs_two_recorded_timing_events) {
  cudaEvent_t timed = nullptr;
  cudaEvent_t untimed = nullptr;
  float milliseconds = -1;
  REQUIRE_CUDA(cudaEventCreate(&timed));
  REQUIRE_CUDA(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  CHECK_CUDA_FAILS(cudaEventElapsedTime(&milliseconds, timed, timed), cudaErrorInvalidResourceHandle);
  REQUIRE_CUDA(cudaEventRecord(timed));
  REQUIRE_CUDA(cudaEventRecord(untimed));
  REQUIRE_CUDA(cudaEventSynchronize(untimed));
  CHECK_CUDA_FAILS(cudaEventElapsedTime(&milliseconds, timed, untimed), cudaErrorInvalidResourceHandle);
  REQUIRE_CUDA(cudaEventElapsedTime(&milliseconds, timed, timed));
  BOOST_CHECK_EQUAL(milliseconds, 0);
  REQUIRE_CUDA(cudaEventDestroy(timed));
  REQUIRE_CUDA(cudaEventDestroy(untimed));
}

BOOST_AUTO_TEST_SUITE_END()
