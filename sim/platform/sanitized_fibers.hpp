// The fibers of fibers.hpp, of which AddressSanitizer is told when simcu is built with it.
#pragma once

#include <cstddef>

#include "sim/platform/fibers.hpp"

namespace simcu::sim {

#ifdef __SANITIZE_ADDRESS__

std::uint32_t begin_fiber(void** save, char* stack_top, std::size_t stack_size, void (*entry)());
std::uint32_t switch_fiber(void** save, void* next, std::uint32_t message);
void end_fiber(void* next, std::uint32_t message);

#else

[[gnu::always_inline]] inline std::uint32_t begin_fiber(void** save, char* stack_top, std::size_t /*stack_size*/,
                                                        void (*entry)()) {
  return simcu_begin_fiber(save, stack_top, entry);
}

[[gnu::always_inline]] inline std::uint32_t switch_fiber(void** save, void* next, std::uint32_t message) {
  return simcu_switch_fiber(save, next, message);
}

[[gnu::always_inline]] inline void end_fiber(void* next, std::uint32_t message) { simcu_end_fiber(next, message); }

#endif

}  // namespace simcu::sim
