// A copy that a group shares. It is made at once, and is safe to read after `wait`.
#pragma once

#include <cooperative_groups.h>

#ifdef __CUDA__

namespace cooperative_groups {

template <class Group, class T, class Bytes>
__device__ void memcpy_async(const Group& group, T* target, const T* source, const Bytes& bytes) {
  for (size_t at = group.thread_rank(); at < static_cast<size_t>(bytes); at += group.size())
    __builtin_memcpy((char*)target + at, (const char*)source + at, 1);
}
template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* target, size_t room, const T* source, size_t count) {
  memcpy_async(group, target, source, (count < room ? count : room) * sizeof(T));
}

template <class Group>
__device__ void wait(const Group& group) {
  group.sync();
}
template <unsigned Stages, class Group>
__device__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
