// From a thread to its elements.
#pragma once

#include "api/kernels/arguments.hpp"

// A call would put a kernel's arguments in local memory.
#define SIMCU_INLINE __device__ __forceinline__

namespace simcu::kernels {

SIMCU_INLINE Index thread_index() { return static_cast<Index>(blockIdx.x) * kBlock + threadIdx.x; }

/// Divides `value` by `divisor` and returns the remainder. 32 bits are much faster, and nearly always enough.
SIMCU_INLINE Index split_off(Index& value, Index divisor) {
  const Index whole = value;
  value = (whole | divisor) >> 32 == 0 ? static_cast<std::uint32_t>(whole) / static_cast<std::uint32_t>(divisor)
                                       : whole / divisor;
  return whole - value * divisor;
}

template <int N>
struct Offsets {
  Index of[N];
};

template <int N, int Operand = 0>
SIMCU_INLINE void advance(Offsets<N>& offsets, const Axis<N>& axis, Index steps) {
  offsets.of[Operand] += steps * axis.strides[Operand];
  if constexpr (Operand + 1 < N) advance<N, Operand + 1>(offsets, axis, steps);
}

// Axes and operands are template arguments, not loop counters, so that the walk stays in registers.
template <int N, int At>
SIMCU_INLINE void descend(Offsets<N>& offsets, const Walk<N>& walk, Index index) {
  if constexpr (At == Walk<N>::kNear) {
    for (int axis = 0; axis < walk.rank - At; ++axis) {
      advance(offsets, walk.far[axis], split_off(index, walk.far[axis].length));
    }
  } else if (walk.rank == At + 1) {
    advance(offsets, walk.near[At], index);
  } else {
    advance(offsets, walk.near[At], split_off(index, walk.near[At].length));
    descend<N, At + 1>(offsets, walk, index);
  }
}

/// Each operand's byte offset for the element at `index`.
template <int N>
SIMCU_INLINE Offsets<N> locate(const Walk<N>& walk, Index index) {
  Offsets<N> offsets{};
  descend<N, 0>(offsets, walk, index);
  return offsets;
}

}  // namespace simcu::kernels
