/* What `judge_trace::assembly` puts into a program, for x86-64. `aarch64.s` has the same macros. */

/* Stands between any two instructions, so it changes no register and no flag. */
.macro judge_line probe
    movb $1, judge_lines+\probe(%rip)
.endm

/* Stands at the start of a function, and fills the first 256 bytes of its frame. */
.macro judge_enter
    movups judge_garbage(%rip), %xmm15
    .irp row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
    movups %xmm15, -16*\row(%rsp)
    .endr
.endm

/* The others stand where a call does, and may change what a call may. */
.macro judge_branch site
    incl judge_branches+4*\site(%rip)
.endm

.macro judge_integers function, site
    movl $\site, %edx
    call \function
.endm

.macro judge_floats function, site
    movl $\site, %edi
    call \function
.endm

/* Shows a function the first three arguments of the call that follows. */
.macro judge_before_call function, site
    pushq %rdi
    pushq %rsi
    pushq %rdx
    pushq %rax
    movl $\site, %ecx
    call \function
    popq %rax
    popq %rdx
    popq %rsi
    popq %rdi
.endm
