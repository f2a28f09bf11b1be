// bfloat16 and its pair.
#pragma once
// Libraries test these names to learn that the types are there.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include <cuda_fp16.h>
#include <math.h>
#include <simcu_cuda/half_rounding.h>
#include <vector_functions.h>

#define SIMCU_NAME(before, after) before##bfloat16##after
#define SIMCU_ONE __nv_bfloat16
#define SIMCU_PAIR __nv_bfloat162
#define SIMCU_ONE_RAW __nv_bfloat16_raw
#define SIMCU_PAIR_RAW __nv_bfloat162_raw
#define SIMCU_WIDENING_TO_PAIR __bfloat162bfloat162
#define SIMCU_FRACTION_BITS 7
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define SIMCU_NO_OPERATORS 1
#else
#define SIMCU_NO_OPERATORS 0
#endif
#include <simcu_cuda/short_float.h>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
