// threadIdx and its kin.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define SIMCU_CONVERSIONS(Variable)                                           \
  __device__ inline Variable::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline Variable::operator uint3() const { return {x, y, z}; }
SIMCU_CONVERSIONS(__cuda_builtin_threadIdx_t)
SIMCU_CONVERSIONS(__cuda_builtin_blockIdx_t)
SIMCU_CONVERSIONS(__cuda_builtin_blockDim_t)
SIMCU_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef SIMCU_CONVERSIONS
