#include "api/gufunc/loop.hpp"

#include <simcu/detail/gufunc_loop.hpp>

namespace simcu::detail {
namespace {

// Small enough for a body that uses every register that a thread may have.
constexpr std::int64_t kThreads = 128;

struct LoopAxis {
  std::int64_t length;
  std::vector<std::int64_t> strides;  ///< Of each operand.
};

/// The fastest first. Neighbours that every operand steps through evenly become one axis.
std::vector<LoopAxis> merged_axes(const Shape& loop, const std::vector<Array>& operands) {
  std::vector<LoopAxis> axes;
  for (std::size_t axis = loop.size(); axis-- > 0;) {
    if (loop[axis] == 1) continue;
    LoopAxis next{loop[axis], {}};
    bool continues = !axes.empty();
    for (std::size_t i = 0; i < operands.size(); ++i) {
      next.strides.push_back(operands[i].strides()[axis]);
      continues = continues && next.strides[i] == axes.back().strides[i] * axes.back().length;
    }
    if (continues) {
      axes.back().length *= next.length;
    } else {
      axes.push_back(std::move(next));
    }
  }
  while (axes.size() < kLoopRank) axes.push_back({1, std::vector<std::int64_t>(operands.size())});
  return axes;
}

}  // namespace

void run_gufunc_loop(const Kernel& kernel, const Shape& loop, const std::vector<Array>& operands,
                     const Stream& stream) {
  const std::vector<LoopAxis> axes = merged_axes(loop, operands);
  // Axes beyond the kernel's own take a launch for each position.
  std::int64_t positions = 1;
  std::int64_t launches = 1;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) (axis < kLoopRank ? positions : launches) *= axes[axis].length;

  for (std::int64_t number = 0; number < launches; ++number) {
    std::vector<Argument> arguments = {positions};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      Shape shape;
      Shape strides;
      std::int64_t offset = 0;
      std::int64_t rest = number;
      for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axis < kLoopRank) {
          shape.push_back(axes[axis].length);
          strides.push_back(axes[axis].strides[i]);
        } else {
          offset += rest % axes[axis].length * axes[axis].strides[i];
          rest /= axes[axis].length;
        }
      }
      const Array& operand = operands[i];
      for (std::size_t axis = loop.size(); axis < operand.shape().size(); ++axis) {
        shape.push_back(operand.shape()[axis]);
        strides.push_back(operand.strides()[axis]);
      }
      arguments.emplace_back(operand.as_strided({operand.dtype(), shape, strides}, operand.size() == 0 ? 0 : offset));
    }
    kernel.launch({(positions - 1) / kThreads + 1, std::min(positions, kThreads), stream}, arguments);
  }
}

}  // namespace simcu::detail
