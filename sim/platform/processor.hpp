#pragma once

namespace simcu::sim {

/// `context` is a signal handler's third argument.
bool fault_is_write(const void* context);

}  // namespace simcu::sim
