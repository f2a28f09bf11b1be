#pragma once

#if defined(__NVCC__) && !defined(__SIMCU__)
#include <cuda_runtime.h>
#endif

namespace simcu::detail {

/// Finds a kernel that NVIDIA's runtime registered. Returns a `cudaError_t`.
using NativeLookup = int (*)(void** function, const void* stub);

struct KernelRef {
  const void* stub;  ///< The host function that stands for the kernel.
  NativeLookup lookup = nullptr;
};

// The namespaces keep the two definitions apart in a program built with both compilers.
#if defined(__NVCC__) && !defined(__SIMCU__)
inline namespace with_nvcc {
template <class Kernel>
KernelRef kernel_ref(Kernel* kernel) {
  // The call is made from the user's file, so that it reaches the runtime which that file is linked with.
  return {reinterpret_cast<const void*>(kernel), [](void** function, const void* stub) {
            return static_cast<int>(cudaGetFuncBySymbol(reinterpret_cast<cudaFunction_t*>(function), stub));
          }};
}
}  // namespace with_nvcc
#else
inline namespace with_simcu_nvcc {
template <class Kernel>
KernelRef kernel_ref(Kernel* kernel) {
  return {reinterpret_cast<const void*>(kernel)};
}
}  // namespace with_simcu_nvcc
#endif

}  // namespace simcu::detail
