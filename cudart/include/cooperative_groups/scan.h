// Scans over a tile of up to a warp, or a coalesced group.
#pragma once

#include <cooperative_groups/reduce.h>

#ifdef __CUDA__

namespace cooperative_groups {

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan(group, value, operation);
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  const T earlier = group.shfl_up(details::scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace cooperative_groups

#endif
