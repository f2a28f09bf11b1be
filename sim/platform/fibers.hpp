// Switching between stacks. A fiber that is not running is its stack pointer, with its registers saved above that.
// All fibers of a thread share its floating-point modes.
#pragma once

#include <cstdint>

namespace simcu::sim {

/// A fiber that will call `entry`, which must not return. `stack_top` is a multiple of 16.
void* make_fiber(char* stack_top, void (*entry)());

/// Saves this fiber in `save` and resumes `next`, whose own call returns `message`.
extern "C" [[gnu::visibility("hidden")]] std::uint32_t simcu_switch_fiber(void** save, void* next,
                                                                          std::uint32_t message);

}  // namespace simcu::sim
