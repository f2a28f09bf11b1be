#pragma once

namespace simcu::sim {

/// `context` is a signal handler's third argument.
bool fault_is_write(const void* context);
/// Whether the interrupted code raises SIGTRAP after each instruction once it resumes. False if it cannot.
bool set_stepping(void* context, bool on);

}  // namespace simcu::sim
