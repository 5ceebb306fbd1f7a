/* The macros of `x86_64.s`, for AArch64. No code here keeps data below the stack pointer. */

.macro judge_line probe
    stp x16, x17, [sp, #-16]!
    adrp x16, judge_lines+\probe
    mov w17, #1
    strb w17, [x16, #:lo12:judge_lines+\probe]
    ldp x16, x17, [sp], #16
.endm

.macro judge_enter
    adrp x16, judge_garbage
    ldr x16, [x16, #:lo12:judge_garbage]
    .irp row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
    stp x16, x16, [sp, #-16*\row]
    .endr
.endm

.macro judge_branch site
    adrp x16, judge_branches+4*\site
    ldr w17, [x16, #:lo12:judge_branches+4*\site]
    add w17, w17, #1
    str w17, [x16, #:lo12:judge_branches+4*\site]
.endm

.macro judge_number register, number
    movz \register, #(\number & 0xffff)
    movk \register, #(\number >> 16), lsl #16
.endm

.macro judge_integers function, site
    judge_number w2, \site
    bl \function
.endm

.macro judge_floats function, site
    judge_number w0, \site
    bl \function
.endm

.macro judge_before_call function, site
    stp x0, x1, [sp, #-32]!
    stp x2, x8, [sp, #16]
    judge_number w3, \site
    bl \function
    ldp x2, x8, [sp, #16]
    ldp x0, x1, [sp], #32
.endm
