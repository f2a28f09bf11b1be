#include "sim/platform/sanitized_fibers.hpp"

#ifdef __SANITIZE_ADDRESS__

#include <sanitizer/asan_interface.h>

namespace simcu::sim {
namespace {

/// It lies on the stack of a fiber that is not running, and stands for that fiber.
struct ParkedFiber {
  void* context = nullptr;
  const void* stack_bottom = nullptr;
  std::size_t stack_size = 0;
};

thread_local ParkedFiber* leaving_fiber = nullptr;
thread_local ParkedFiber ended_fiber;
thread_local void (*new_entry)() = nullptr;

void finish_switch(void* fake_stack) {
  __sanitizer_finish_switch_fiber(fake_stack, &leaving_fiber->stack_bottom, &leaving_fiber->stack_size);
}

void enter_fiber() {
  finish_switch(nullptr);
  new_entry();
}

}  // namespace

std::uint32_t begin_fiber(void** save, char* stack_top, std::size_t stack_size, void (*entry)()) {
  // The stack's last fiber never returned, so its frames are still marked.
  ASAN_UNPOISON_MEMORY_REGION(stack_top - stack_size, stack_size);
  ParkedFiber self;
  *save = leaving_fiber = &self;
  new_entry = entry;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack_top - stack_size, stack_size);
  const std::uint32_t message = simcu_begin_fiber(&self.context, stack_top, enter_fiber);
  finish_switch(fake_stack);
  return message;
}

std::uint32_t switch_fiber(void** save, void* next, std::uint32_t message) {
  ParkedFiber self;
  *save = leaving_fiber = &self;
  const auto* arriving = static_cast<const ParkedFiber*>(next);
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, arriving->stack_bottom, arriving->stack_size);
  message = simcu_switch_fiber(&self.context, arriving->context, message);
  finish_switch(fake_stack);
  return message;
}

void end_fiber(void* next, std::uint32_t message) {
  leaving_fiber = &ended_fiber;
  const auto* arriving = static_cast<const ParkedFiber*>(next);
  __sanitizer_start_switch_fiber(nullptr, arriving->stack_bottom, arriving->stack_size);
  simcu_end_fiber(arriving->context, message);
}

}  // namespace simcu::sim

#endif
