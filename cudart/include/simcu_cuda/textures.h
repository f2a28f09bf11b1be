// Textures are not supported. CUB and others mention them in code that is seldom used, so that code must parse.
#pragma once

#include <driver_types.h>

#ifdef __cplusplus

typedef unsigned long long cudaTextureObject_t;
enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
struct cudaChannelFormatDesc {};
struct cudaTextureDesc {
  cudaTextureReadMode readMode;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  struct {
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
  } res;
};

#define SIMCU_NO_TEXTURES __attribute__((error("simcu does not support textures")))
template <class T>
SIMCU_NO_TEXTURES cudaChannelFormatDesc cudaCreateChannelDesc();
SIMCU_NO_TEXTURES cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*,
                                                      const cudaTextureDesc*, const void*);
SIMCU_NO_TEXTURES cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
#undef SIMCU_NO_TEXTURES

#ifdef __CUDA__
template <class T>
__device__ T tex1Dfetch(cudaTextureObject_t /*texture*/, int /*index*/) {
  static_assert(sizeof(T) == 0, "simcu does not support textures");
}
#endif

#endif
