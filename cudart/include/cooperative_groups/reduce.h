// Reductions over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

#ifdef __CUDA__
#pragma clang system_header

namespace cooperative_groups {

#define SIMCU_OPERATION(name, result)                          \
  template <class T>                                           \
  struct name {                                                \
    __device__ T operator()(T a, T b) const { return result; } \
  };
SIMCU_OPERATION(plus, a + b)
SIMCU_OPERATION(less, b < a ? b : a)
SIMCU_OPERATION(greater, a < b ? b : a)
SIMCU_OPERATION(bit_and, a& b)
SIMCU_OPERATION(bit_or, a | b)
SIMCU_OPERATION(bit_xor, a ^ b)
#undef SIMCU_OPERATION

namespace details {

template <class Group, class T, class Operation>
__device__ T scan(const Group& group, T value, Operation operation) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(earlier, value);
  }
  return value;
}

template <class T, class Operation>
__device__ T total(const coalesced_group& group, T value, Operation operation) {
  return group.shfl(scan(group, value, operation), group.size() - 1);
}
template <unsigned Size, class T, class Operation>
__device__ T total(const warp_tile<Size>& tile, T value, Operation operation) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}
template <unsigned Size, class T, class Operation>
__device__ T total(const multi_warp_tile<Size>& tile, T value, Operation operation) {
  return tile.__exchange(total(warp_tile<32>(0, 1), value, operation), 0, [&](const T* of_warps) {
    T all = of_warps[0];
    for (unsigned warp = 1; warp < Size / 32; ++warp) all = operation(all, of_warps[warp]);
    return all;
  });
}

}  // namespace details

template <class Group, class T, class Operation>
__device__ auto reduce(const Group& group, T value, Operation operation) {
  return details::total<>(group, static_cast<std::decay_t<decltype(operation(value, value))>>(value), operation);
}

}  // namespace cooperative_groups

#endif
