// Switching between stacks. A fiber that is not running is its stack pointer, with its registers saved above that.
// All fibers of a thread share its floating-point modes.
#pragma once

#include <cstdint>

namespace simcu::sim {

extern "C" {

/// Saves this fiber in `save` and calls `entry`, which must not return, on another stack. `stack_top` is a multiple
/// of 16.
[[gnu::visibility("hidden")]] std::uint32_t simcu_begin_fiber(void** save, char* stack_top, void (*entry)());
/// Saves this fiber in `save` and resumes `next`, whose own call returns `message`.
[[gnu::visibility("hidden")]] std::uint32_t simcu_switch_fiber(void** save, void* next, std::uint32_t message);
/// Resumes `next` and gives this fiber up. On x86 it jumps there, which leaves the predicted returns as they are.
[[gnu::visibility("hidden")]] void simcu_end_fiber(void* next, std::uint32_t message);

}  // extern "C"
}  // namespace simcu::sim
