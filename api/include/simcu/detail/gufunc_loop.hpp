// What the kernels of generalised ufuncs are made of.
#pragma once

#include <simcu/view.hpp>

namespace simcu::detail {

/// Each operand comes as a View with this many loop axes, the fastest first, and then its core axes.
inline constexpr int kLoopRank = 4;

#ifdef __CUDACC__

class LoopPosition {
 public:
  template <class T, int N>
  __device__ LoopPosition(const View<T, N>& operand, std::int64_t position)
      : i0_(take(position, operand.shape(0))),
        i1_(take(position, operand.shape(1))),
        i2_(take(position, operand.shape(2))),
        i3_(position) {}

  template <class T, int N>
  __device__ View<T, N - kLoopRank> core(const View<T, N>& operand) const {
    std::int64_t shape[N - kLoopRank + 1] = {};
    std::int64_t strides[N - kLoopRank + 1] = {};
    if constexpr (N > kLoopRank) {
      for (int axis = kLoopRank; axis < N; ++axis) {
        shape[axis - kLoopRank] = operand.shape(axis);
        strides[axis - kLoopRank] = operand.stride(axis);
      }
    }
    return {first(operand), shape, strides};
  }

  template <class T, int N>
  __device__ T* first(const View<T, N>& operand) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(operand.data()) + i0_ * operand.stride(0) +
                                i1_ * operand.stride(1) + i2_ * operand.stride(2) + i3_ * operand.stride(3));
  }

 private:
  /// Most loops have one axis, and so need no division.
  __device__ static std::int64_t take(std::int64_t& position, std::int64_t length) {
    const std::int64_t whole = position;
    position = whole < length ? 0 : whole / length;
    return whole - position * length;
  }

  std::int64_t i0_, i1_, i2_, i3_;
};

#endif

}  // namespace simcu::detail
