#include <new>

#include "sim/platform/fibers.hpp"

asm(R"(
  .pushsection .text
  .p2align 5
  .globl simcu_switch_fiber
  .hidden simcu_switch_fiber
  .type simcu_switch_fiber, @function
simcu_switch_fiber:
  .cfi_startproc
  .irp saved, rbp, rbx, r12, r13, r14, r15
  pushq %\saved
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset \saved, 0
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  movl %edx, %eax
  .irp saved, r15, r14, r13, r12, rbx, rbp
  popq %\saved
  .cfi_adjust_cfa_offset -8
  .cfi_restore \saved
  .endr
  ret
  .cfi_endproc
  .size simcu_switch_fiber, . - simcu_switch_fiber

  .globl simcu_start_fiber
  .hidden simcu_start_fiber
  .type simcu_start_fiber, @function
simcu_start_fiber:
  .cfi_startproc
  .cfi_undefined rip  # Backtraces end here.
  callq *%rbx
  ud2
  .cfi_endproc
  .size simcu_start_fiber, . - simcu_start_fiber
  .popsection
)");

namespace simcu::sim {

extern "C" [[gnu::visibility("hidden")]] void simcu_start_fiber();

void* make_fiber(char* stack_top, void (*entry)()) {
  struct Saved {
    void* r15_to_r12[4];
    void (*rbx)();
    void* rbp;
    void (*return_address)();
  };
  return new (stack_top - 16 - sizeof(Saved)) Saved{{}, entry, nullptr, simcu_start_fiber};
}

}  // namespace simcu::sim
