// The routines of fibers.hpp.
asm(R"(
  .macro simcu_routine name
  .p2align 4
  .globl \name
  .hidden \name
  .type \name, %function
\name:
  .cfi_startproc
  .endm

  .macro simcu_move_registers move
  \move x19, x20, [sp, #16]
  \move x21, x22, [sp, #32]
  \move x23, x24, [sp, #48]
  \move x25, x26, [sp, #64]
  \move x27, x28, [sp, #80]
  \move d8, d9, [sp, #96]
  \move d10, d11, [sp, #112]
  \move d12, d13, [sp, #128]
  \move d14, d15, [sp, #144]
  .endm

  .macro simcu_save_fiber
  stp x29, x30, [sp, #-160]!
  .cfi_def_cfa_offset 160
  .cfi_offset x29, -160
  .cfi_offset x30, -152
  simcu_move_registers stp
  mov x3, sp
  str x3, [x0]
  .endm

  .macro simcu_load_fiber fiber, message
  mov sp, \fiber
  mov w0, \message
  simcu_move_registers ldp
  ldp x29, x30, [sp], #160
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  .endm

  .pushsection .text
  simcu_routine simcu_begin_fiber
  simcu_save_fiber
  mov sp, x1
  .cfi_undefined x30  // Backtraces end here.
  mov x29, xzr
  blr x2
  brk #0
  .cfi_endproc
  .size simcu_begin_fiber, . - simcu_begin_fiber

  simcu_routine simcu_switch_fiber
  simcu_save_fiber
  simcu_load_fiber x1, w2
  ret
  .cfi_endproc
  .size simcu_switch_fiber, . - simcu_switch_fiber

  simcu_routine simcu_end_fiber
  simcu_load_fiber x0, w1
  ret  // A branch would need a landing pad where targets are enforced.
  .cfi_endproc
  .size simcu_end_fiber, . - simcu_end_fiber
  .popsection
)");
