// Shuffles, votes and the other functions that the lanes of a warp call together.
#pragma once

#define SIMCU_DEVICE static __device__ __forceinline__

SIMCU_DEVICE void __syncwarp(unsigned mask = 0xffffffffU) { __nvvm_bar_warp_sync(mask); }
SIMCU_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
SIMCU_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
SIMCU_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
SIMCU_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }
SIMCU_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
SIMCU_DEVICE void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }

#define SIMCU_FOR_EACH_TYPE(DEFINE, ...)  \
  DEFINE(int, __VA_ARGS__)                \
  DEFINE(unsigned, __VA_ARGS__)           \
  DEFINE(float, __VA_ARGS__)              \
  DEFINE(long, __VA_ARGS__)               \
  DEFINE(unsigned long, __VA_ARGS__)      \
  DEFINE(long long, __VA_ARGS__)          \
  DEFINE(unsigned long long, __VA_ARGS__) \
  DEFINE(double, __VA_ARGS__)

namespace __simcu {
template <class T>
SIMCU_DEVICE unsigned long long bits_of(T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}
template <class T>
SIMCU_DEVICE T from_bits(unsigned long long bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}
}  // namespace __simcu

// PTX takes the segment width and the lane at which a source is out of range in one operand.
#define SIMCU_SHUFFLE(Type, name, Lane, builtin, last_lane)                                    \
  SIMCU_DEVICE Type name(unsigned mask, Type value, Lane lane, int width = 32) {               \
    const int bounds = (32 - width) << 8 | (last_lane);                                        \
    const unsigned long long bits = __simcu::bits_of(value);                                   \
    const unsigned low = builtin(mask, static_cast<int>(bits), lane, bounds);                  \
    if (sizeof value == 4) return __simcu::from_bits<Type>(low);                               \
    const unsigned long long high = builtin(mask, static_cast<int>(bits >> 32), lane, bounds); \
    return __simcu::from_bits<Type>(high << 32 | low);                                         \
  }
SIMCU_FOR_EACH_TYPE(SIMCU_SHUFFLE, __shfl_sync, int, __nvvm_shfl_sync_idx_i32, 31)
SIMCU_FOR_EACH_TYPE(SIMCU_SHUFFLE, __shfl_up_sync, unsigned, __nvvm_shfl_sync_up_i32, 0)
SIMCU_FOR_EACH_TYPE(SIMCU_SHUFFLE, __shfl_down_sync, unsigned, __nvvm_shfl_sync_down_i32, 31)
SIMCU_FOR_EACH_TYPE(SIMCU_SHUFFLE, __shfl_xor_sync, int, __nvvm_shfl_sync_bfly_i32, 31)

#define SIMCU_MATCH(Type, ...)                                                        \
  SIMCU_DEVICE unsigned __match_any_sync(unsigned mask, Type value) {                 \
    return __nvvm_match_any_sync_i64(mask, __simcu::bits_of(value));                  \
  }                                                                                   \
  SIMCU_DEVICE unsigned __match_all_sync(unsigned mask, Type value, int* all_equal) { \
    return __nvvm_match_all_sync_i64p(mask, __simcu::bits_of(value), all_equal);      \
  }
SIMCU_FOR_EACH_TYPE(SIMCU_MATCH, )

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define SIMCU_REDUCE(name, Type, builtin) \
  SIMCU_DEVICE Type name(unsigned mask, Type value) { return __nvvm_redux_sync_##builtin(value, mask); }
SIMCU_REDUCE(__reduce_add_sync, int, add)
SIMCU_REDUCE(__reduce_add_sync, unsigned, add)
SIMCU_REDUCE(__reduce_min_sync, int, min)
SIMCU_REDUCE(__reduce_min_sync, unsigned, umin)
SIMCU_REDUCE(__reduce_max_sync, int, max)
SIMCU_REDUCE(__reduce_max_sync, unsigned, umax)
SIMCU_REDUCE(__reduce_and_sync, unsigned, and)
SIMCU_REDUCE(__reduce_or_sync, unsigned, or)
SIMCU_REDUCE(__reduce_xor_sync, unsigned, xor)
#undef SIMCU_REDUCE
#endif

#undef SIMCU_MATCH
#undef SIMCU_SHUFFLE
#undef SIMCU_FOR_EACH_TYPE
#undef SIMCU_DEVICE
