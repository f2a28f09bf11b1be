// out-of-bounds, misaligned, use-after-free and invalid-pointer in kernels.
#pragma once

#include "sim/checks/block_checks.hpp"

namespace simcu::sim {

/// Returns the object that the access lies in. If there is none the launch ends here, unless the finding is
/// suppressed or switched off: then it returns null, and the access is to be dropped.
const abi::Origin* check_bounds(BlockChecks& checks, const abi::Origin* origin, const Access& access);

}  // namespace simcu::sim
