// The stand-in is only of use if it is as strict as a driver.
#include <cuda.h>

#include <boost/test/unit_test.hpp>
#include <thread>

namespace {

struct InContext {
  InContext() {
    BOOST_REQUIRE(cuInit(0) == CUDA_SUCCESS && cuDeviceGet(&device, 0) == CUDA_SUCCESS);
    BOOST_REQUIRE(cuDevicePrimaryCtxRetain(&context, device) == CUDA_SUCCESS);
    BOOST_REQUIRE(cuCtxPushCurrent(context) == CUDA_SUCCESS);
  }
  ~InContext() {
    cuCtxPopCurrent(&context);
    cuDevicePrimaryCtxRelease(device);
  }

  CUdevice device = 0;
  CUcontext context = nullptr;
  CUdeviceptr memory = 0;
  CUstream stream = nullptr;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stand_in_refuses, InContext)

BOOST_AUTO_TEST_CASE(a_thread_with_no_context) {
  CUresult result = CUDA_SUCCESS;
  std::thread([&] { result = cuMemAlloc(&memory, 4); }).join();
  BOOST_TEST(result == CUDA_ERROR_INVALID_CONTEXT);
  BOOST_TEST(cuMemAlloc(&memory, 4) == CUDA_SUCCESS);
}

BOOST_AUTO_TEST_CASE(a_context_that_was_reset) {
  BOOST_TEST(cuDevicePrimaryCtxReset(device) == CUDA_SUCCESS);
  BOOST_TEST(cuMemAlloc(&memory, 4) == CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

BOOST_AUTO_TEST_CASE(stale_and_invented_handles) {
  BOOST_TEST(cuStreamCreateWithPriority(&stream, 0, 0) == CUDA_SUCCESS);
  BOOST_TEST(cuStreamDestroy(stream) == CUDA_SUCCESS);
  BOOST_TEST(cuStreamSynchronize(stream) == CUDA_ERROR_INVALID_HANDLE);
  BOOST_TEST(cuModuleUnload(reinterpret_cast<CUmodule>(&memory)) == CUDA_ERROR_INVALID_HANDLE);
  BOOST_TEST(cuDevicePrimaryCtxRetain(&context, device + 1) == CUDA_ERROR_INVALID_DEVICE);
}

BOOST_AUTO_TEST_CASE(bad_flags_sizes_and_images) {
  CUmodule module = nullptr;
  BOOST_TEST(cuStreamCreateWithPriority(&stream, 2, 0) == CUDA_ERROR_INVALID_VALUE);
  BOOST_TEST(cuMemAllocManaged(&memory, 4, 0) == CUDA_ERROR_INVALID_VALUE);
  BOOST_TEST(cuMemAlloc(&memory, 0) == CUDA_ERROR_INVALID_VALUE);
  BOOST_TEST(cuModuleLoadData(&module, "not a fatbin") == CUDA_ERROR_INVALID_IMAGE);
}

BOOST_AUTO_TEST_CASE(a_call_from_a_callback) {
  CUresult inner = CUDA_SUCCESS;
  auto callback = [](CUstream, CUresult, void* data) { *static_cast<CUresult*>(data) = cuStreamQuery(nullptr); };
  BOOST_TEST(cuStreamAddCallback(nullptr, callback, &inner, 0) == CUDA_SUCCESS);
  BOOST_TEST(cuCtxSynchronize() == CUDA_SUCCESS);
  BOOST_TEST(inner == CUDA_ERROR_NOT_PERMITTED);
}

BOOST_AUTO_TEST_SUITE_END()
