#include <new>

#include "sim/platform/fibers.hpp"

asm(R"(
  .pushsection .text
  .p2align 4
  .globl simcu_switch_fiber
  .hidden simcu_switch_fiber
  .type simcu_switch_fiber, %function
simcu_switch_fiber:
  .cfi_startproc
  stp x29, x30, [sp, #-160]!
  .cfi_def_cfa_offset 160
  .cfi_offset x29, -160
  .cfi_offset x30, -152
  stp x19, x20, [sp, #16]
  stp x21, x22, [sp, #32]
  stp x23, x24, [sp, #48]
  stp x25, x26, [sp, #64]
  stp x27, x28, [sp, #80]
  stp d8, d9, [sp, #96]
  stp d10, d11, [sp, #112]
  stp d12, d13, [sp, #128]
  stp d14, d15, [sp, #144]
  mov x3, sp
  str x3, [x0]
  mov sp, x1
  mov w0, w2
  ldp x19, x20, [sp, #16]
  ldp x21, x22, [sp, #32]
  ldp x23, x24, [sp, #48]
  ldp x25, x26, [sp, #64]
  ldp x27, x28, [sp, #80]
  ldp d8, d9, [sp, #96]
  ldp d10, d11, [sp, #112]
  ldp d12, d13, [sp, #128]
  ldp d14, d15, [sp, #144]
  ldp x29, x30, [sp], #160
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size simcu_switch_fiber, . - simcu_switch_fiber

  .globl simcu_start_fiber
  .hidden simcu_start_fiber
  .type simcu_start_fiber, %function
simcu_start_fiber:
  .cfi_startproc
  .cfi_undefined x30  // Backtraces end here.
  blr x19
  brk #0
  .cfi_endproc
  .size simcu_start_fiber, . - simcu_start_fiber
  .popsection
)");

namespace simcu::sim {

extern "C" [[gnu::visibility("hidden")]] void simcu_start_fiber();

void* make_fiber(char* stack_top, void (*entry)()) {
  struct Saved {
    void* x29;
    void (*x30)();
    void (*x19)();
    void* x20_to_x28[9];
    double d8_to_d15[8];
  };
  return new (stack_top - 16 - sizeof(Saved)) Saved{nullptr, simcu_start_fiber, entry, {}, {}};
}

}  // namespace simcu::sim
