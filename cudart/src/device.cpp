#include <cuda_profiler_api.h>

#include "api/src/registry.hpp"
#include "cudart/src/call.hpp"

using namespace simcu;
using namespace simcu::cudart;

namespace {

int value_of(cudaDeviceAttr which, int device) {
  (void)device_properties(device);  // Refuses a device that does not exist.
  return backend().attribute(device, static_cast<int>(which));
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call(__func__, [&] { result(version) = CUDART_VERSION; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return call(__func__, [&] {
    result(count) = 0;
    *count = device_count();
  });
}

cudaError_t cudaGetDevice(int* device) {
  return call(__func__, [&] {
    backend();
    result(device) = current_device();
  });
}

cudaError_t cudaSetDevice(int device) {
  return call(__func__, [&] { set_device(device); });
}

cudaError_t cudaSetDeviceFlags(unsigned int flags) {
  // They tune how the host waits, and ask for mapping, which is always on.
  return call(__func__, [&] { require_flags(flags, 0x1f); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call(__func__, [&] { result(value) = value_of(attribute, device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call(__func__, [&] {
    const DeviceProperties& basic = device_properties(device);
    auto get = [device](cudaDeviceAttr which) { return value_of(which, device); };
    auto size = [&](cudaDeviceAttr which) { return static_cast<size_t>(get(which)); };
    cudaDeviceProp& p = result(properties) = {};
    basic.name.copy(p.name, sizeof p.name - 1);
    p.totalGlobalMem = basic.total_memory;
    p.sharedMemPerBlock = size(cudaDevAttrMaxSharedMemoryPerBlock);
    p.sharedMemPerBlockOptin = size(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    p.sharedMemPerMultiprocessor = size(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    p.totalConstMem = size(cudaDevAttrTotalConstantMemory);
    p.memPitch = size(cudaDevAttrMaxPitch);
    p.major = basic.major;
    p.minor = basic.minor;
    p.multiProcessorCount = basic.multiprocessors;
    p.warpSize = basic.warp_size;
    p.regsPerBlock = basic.registers_per_block;
    p.regsPerMultiprocessor = get(cudaDevAttrMaxRegistersPerMultiprocessor);
    p.maxThreadsPerBlock = basic.max_threads_per_block;
    std::copy(basic.max_block.begin(), basic.max_block.end(), p.maxThreadsDim);
    std::copy(basic.max_grid.begin(), basic.max_grid.end(), p.maxGridSize);
    p.maxThreadsPerMultiProcessor = basic.max_threads_per_multiprocessor;
    p.maxBlocksPerMultiProcessor = basic.max_blocks_per_multiprocessor;
    p.clockRate = get(cudaDevAttrClockRate);
    p.memoryClockRate = get(cudaDevAttrMemoryClockRate);
    p.memoryBusWidth = get(cudaDevAttrGlobalMemoryBusWidth);
    p.l2CacheSize = get(cudaDevAttrL2CacheSize);
    p.deviceOverlap = get(cudaDevAttrGpuOverlap);
    p.asyncEngineCount = get(cudaDevAttrAsyncEngineCount);
    p.concurrentKernels = get(cudaDevAttrConcurrentKernels);
    p.kernelExecTimeoutEnabled = get(cudaDevAttrKernelExecTimeout);
    p.integrated = get(cudaDevAttrIntegrated);
    p.canMapHostMemory = get(cudaDevAttrCanMapHostMemory);
    p.computeMode = get(cudaDevAttrComputeMode);
    p.ECCEnabled = get(cudaDevAttrEccEnabled);
    p.pciBusID = get(cudaDevAttrPciBusId);
    p.pciDeviceID = get(cudaDevAttrPciDeviceId);
    p.pciDomainID = get(cudaDevAttrPciDomainId);
    p.unifiedAddressing = get(cudaDevAttrUnifiedAddressing);
    p.managedMemory = get(cudaDevAttrManagedMemory);
    p.pageableMemoryAccess = get(cudaDevAttrPageableMemoryAccess);
    p.concurrentManagedAccess = get(cudaDevAttrConcurrentManagedAccess);
    p.memoryPoolsSupported = get(cudaDevAttrMemoryPoolsSupported);
  });
}

cudaError_t cudaDeviceSynchronize() { return call(__func__, synchronize); }

cudaError_t cudaDeviceReset() {
  return call(__func__, [] {
    backend().reset_device(current_device());
    detail::forget_modules(current_device());
    detail::last_error() = ErrorCode::Success;
  });
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }

cudaError_t cudaProfilerStop() { return cudaSuccess; }
