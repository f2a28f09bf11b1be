// The routines of fibers.hpp.
asm(R"(
  .macro simcu_routine name
  .p2align 5
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  .endm

  .macro simcu_save_fiber
  .irp saved, rbp, rbx, r12, r13, r14, r15
  pushq %\saved
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset \saved, 0
  .endr
  movq %rsp, (%rdi)
  .endm

  .macro simcu_load_fiber fiber, message
  movq \fiber, %rsp
  .cfi_def_cfa_offset 56
  movl \message, %eax
  .irp saved, r15, r14, r13, r12, rbx, rbp
  popq %\saved
  .cfi_adjust_cfa_offset -8
  .cfi_restore \saved
  .endr
  .endm

  .pushsection .text
  simcu_routine simcu_begin_fiber
  simcu_save_fiber
  movq %rsi, %rsp
  .cfi_undefined rip  # Backtraces end here.
  xorl %ebp, %ebp
  callq *%rdx
  ud2
  .cfi_endproc
  .size simcu_begin_fiber, . - simcu_begin_fiber

  simcu_routine simcu_switch_fiber
  simcu_save_fiber
  simcu_load_fiber %rsi, %edx
  ret
  .cfi_endproc
  .size simcu_switch_fiber, . - simcu_switch_fiber

  simcu_routine simcu_end_fiber
  simcu_load_fiber %rdi, %esi
  popq %rdx
  .cfi_def_cfa_offset 0
  .cfi_register rip, rdx
  jmpq *%rdx
  .cfi_endproc
  .size simcu_end_fiber, . - simcu_end_fiber
  .popsection
)");
