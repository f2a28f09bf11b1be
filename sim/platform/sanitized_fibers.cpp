#include "sim/platform/sanitized_fibers.hpp"

#ifdef __SANITIZE_ADDRESS__

#include <sanitizer/asan_interface.h>

#include <new>

namespace simcu::sim {
namespace {

/// It lies on the stack of a fiber that is not running, and stands for that fiber.
struct alignas(16) ParkedFiber {
  void* context = nullptr;
  const void* stack_bottom = nullptr;
  std::size_t stack_size = 0;
  void (*entry)() = nullptr;
};

thread_local ParkedFiber* leaving_fiber = nullptr;
thread_local ParkedFiber* arriving_fiber = nullptr;

void finish_switch(void* fake_stack) {
  __sanitizer_finish_switch_fiber(fake_stack, &leaving_fiber->stack_bottom, &leaving_fiber->stack_size);
}

void begin_fiber() {
  finish_switch(nullptr);
  arriving_fiber->entry();
}

}  // namespace

void* new_fiber(char* stack_top, std::size_t stack_size, void (*entry)()) {
  // The stack's last fiber never returned, so its frames are still marked.
  ASAN_UNPOISON_MEMORY_REGION(stack_top - stack_size, stack_size);
  char* const place = stack_top - sizeof(ParkedFiber);
  return new (place) ParkedFiber{make_fiber(place, begin_fiber), stack_top - stack_size, stack_size, entry};
}

std::uint32_t switch_fiber(void** save, void* next, std::uint32_t message) {
  ParkedFiber self;
  *save = leaving_fiber = &self;
  arriving_fiber = static_cast<ParkedFiber*>(next);
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, arriving_fiber->stack_bottom, arriving_fiber->stack_size);
  message = simcu_switch_fiber(&self.context, arriving_fiber->context, message);
  finish_switch(fake_stack);
  return message;
}

}  // namespace simcu::sim

#endif
