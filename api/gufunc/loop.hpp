#pragma once

#include <simcu/module.hpp>

namespace simcu::detail {

/// Runs a gufunc's kernel once for each position of `loop`, which is not empty. Each operand's shape begins with it.
void run_gufunc_loop(const Kernel& kernel, const Shape& loop, const std::vector<Array>& operands, const Stream& stream);

}  // namespace simcu::detail
