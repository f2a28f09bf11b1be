// The kernels behind `map` and `reduce`. All else about the two is in the library, and is compiled once.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <simcu/array.hpp>
#include <simcu/detail/kernel_ref.hpp>

namespace simcu::detail {

/// Axes that are counted through in row-major order. There is at least one.
struct WalkedAxes {
  int rank;
  std::int64_t lengths[kMaxRank];
};

/// A step in bytes for each of the WalkedAxes.
struct WalkedStrides {
  std::int64_t bytes[kMaxRank];
};

struct MapSource {
  const char* data;
  WalkedStrides strides;
};

/// So many fit, with the function, in the 4 KiB that every GPU has for a kernel's parameters.
inline constexpr std::size_t kMaxMapSources = 12;

/// Each thread of a pass folds a run of neighbours, so that no two operands change places.
inline constexpr int kReduceRun = 32;

struct ReducePass {
  const char* data;
  std::int64_t outputs;
  std::int64_t length;  ///< Elements for each output.
  std::int64_t runs;    ///< Partial results for each output. The pass with one is the last.
  bool runs_innermost;  ///< Whether neighbouring threads take neighbouring runs, or neighbouring outputs.
  WalkedAxes kept;
  WalkedStrides kept_strides;
  WalkedAxes folded;
  WalkedStrides folded_strides;
};

/// An array, and what its C++ type needs of an address.
struct AlignedOperand {
  const Array* array;
  std::size_t alignment;
};

Array run_map(KernelRef kernel, const void* function, const DType& dtype,
              std::initializer_list<AlignedOperand> operands);
/// `first` reads the operand, and `later` reads partial results. Null `axes` are all of them.
Array run_reduce(KernelRef first, KernelRef later, const void* function, const DType& dtype, const void* init,
                 AlignedOperand operand, const Shape* axes);

#ifdef __CUDACC__

__device__ inline std::int64_t grid_thread() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline std::int64_t grid_threads() { return std::int64_t{gridDim.x} * blockDim.x; }

template <class T>
struct Cursor {
  const char* at;
  const WalkedStrides& strides;
};

/// Calls `function` with each array's element at the row-major position `index`.
template <class Result, class Function, class... T>
__device__ Result call_at(Function& function, const WalkedAxes& axes, std::int64_t index, Cursor<T>... cursors) {
  for (int axis = axes.rank - 1; axis > 0; --axis) {
    const std::int64_t position = index % axes.lengths[axis];
    index /= axes.lengths[axis];
    ((cursors.at += position * cursors.strides.bytes[axis]), ...);
  }
  return static_cast<Result>(function(*reinterpret_cast<const T*>(cursors.at + index * cursors.strides.bytes[0])...));
}

template <class T>
struct MapSourceOf : MapSource {};

template <class Result, class Function, class... T>
__global__ void map_kernel(Result* out, std::int64_t count, WalkedAxes axes, Function function,
                           MapSourceOf<T>... sources) {
  for (std::int64_t i = grid_thread(); i < count; i += grid_threads()) {
    out[i] = call_at<Result>(function, axes, i, Cursor<T>{sources.data, sources.strides}...);
  }
}

__device__ inline std::int64_t walked_offset(std::int64_t index, const WalkedAxes& axes, const WalkedStrides& strides) {
  std::int64_t offset = 0;
  for (int axis = axes.rank - 1; axis > 0; --axis) {
    offset += index % axes.lengths[axis] * strides.bytes[axis];
    index /= axes.lengths[axis];
  }
  return offset + index * strides.bytes[0];
}

template <class Result, class T>
__device__ Result folded_element(const ReducePass& pass, const char* first, std::int64_t index) {
  return static_cast<Result>(
      *reinterpret_cast<const T*>(first + walked_offset(index, pass.folded, pass.folded_strides)));
}

template <class Result, class Function, class T>
__global__ void reduce_kernel(Result* out, ReducePass pass, Result init, Function function) {
  for (std::int64_t i = grid_thread(); i < pass.outputs * pass.runs; i += grid_threads()) {
    const std::int64_t output = pass.runs_innermost ? i / pass.runs : i % pass.outputs;
    std::int64_t next = (pass.runs_innermost ? i % pass.runs : i / pass.outputs) * kReduceRun;
    const std::int64_t end = next + kReduceRun < pass.length ? next + kReduceRun : pass.length;
    const char* first = pass.data + walked_offset(output, pass.kept, pass.kept_strides);
    Result total = pass.runs == 1 ? init : folded_element<Result, T>(pass, first, next++);
    for (; next < end; ++next) {
      // Through a new object, since a lazy result such as Eigen's may still refer to `total`.
      const Result joined = static_cast<Result>(function(total, folded_element<Result, T>(pass, first, next)));
      total = joined;
    }
    out[i] = total;
  }
}

#endif

}  // namespace simcu::detail
