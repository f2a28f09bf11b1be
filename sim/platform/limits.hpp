// What the system lets this process use. Where there is no limit, a size is SIZE_MAX.
#pragma once

#include <cstddef>

namespace simcu::sim {

/// The cores that this process may run on, within its container's CPU quota.
unsigned usable_cores();
/// Past this, the process is killed.
std::size_t container_memory_limit();
/// Past this, a mapping fails, even if it is never touched.
std::size_t address_space_limit();
std::size_t file_size_limit();

}  // namespace simcu::sim
