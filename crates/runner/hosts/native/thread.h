/* A thread that is joined as soon as it is started, as a Rust program does to get a larger stack.
 *
 * Such a thread runs alone, so it needs no thread of the kernel's. The C library makes its stack and
 * its thread-local storage as usual. `clone` only notes the registers that it would start with, and
 * they replace its parent's when the parent waits for it. Anything that would let the two run side
 * by side demotes the program. */

enum { SET_THREAD_POINTER = 0x1002, GET_THREAD_POINTER = 0x1003, FUTEX_OPERATION = 127 };
enum { FUTEX_WAITS = 0, FUTEX_WAITS_FOR_BITS = 9 };
/* The bytes of `fxsave` that hold registers. What follows them describes the signal's frame. */
enum { VECTOR_STATE = 416 };
/* So much of a stack is cleared by hand, and the rest is given back. */
enum { STACK_TOP = 32 << 10 };
/* Any id that no real thread has. */
enum { THREAD_ID = (1 << 22) + 1 };

struct thread {
    enum { NO_THREAD, THREAD_STARTED, THREAD_RUNNING } state;
    /* Those of whichever of the two is not running. */
    gregset_t registers;
    uint64_t floating_point[VECTOR_STATE / 8];
    long own_pointer, parent_pointer;
    /* The kernel would clear this word at the thread's end. */
    int *id;
    /* The mapping of the first thread's stack. Making it anew would be half the cost of a case. */
    struct span stack;
    bool stack_is_taken, stack_has_guard;
};

static void exchange(void *one, void *other, size_t length) {
    for (uint64_t *a = one, *b = other; length; length -= 8, a++, b++) {
        uint64_t kept = *a;
        *a = *b;
        *b = kept;
    }
}

static void exchange_registers(struct thread *thread, mcontext_t *saved) {
    exchange(thread->registers, saved->gregs, (REG_EFL + 1) * sizeof(greg_t));
    exchange(thread->floating_point, saved->fpregs, VECTOR_STATE);
}

static long start_thread(struct thread *thread, mcontext_t *saved, const long *arguments) {
    const long needed = CLONE_VM | CLONE_THREAD | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    if (thread->state != NO_THREAD || (arguments[0] & needed) != needed) end_case(DEMOTE, 0);
    copy_bytes(thread->registers, saved->gregs, sizeof thread->registers);
    copy_bytes(thread->floating_point, saved->fpregs, sizeof thread->floating_point);
    thread->registers[REG_RAX] = 0;
    thread->registers[REG_RSP] = arguments[1];
    thread->id = (int *)arguments[3];
    thread->own_pointer = arguments[4];
    thread->state = THREAD_STARTED;
    return *(int *)arguments[2] = THREAD_ID;
}

/* Puts the first thread back, however the case ended. */
static void undo_thread(struct thread *thread) {
    if (thread->state == THREAD_RUNNING) SYS(arch_prctl, SET_THREAD_POINTER, thread->parent_pointer);
    thread->state = NO_THREAD;
}

/* Only a fault can have touched a page below the top. */
static void clear_stack(struct thread *thread, bool faulted) {
    if (!thread->stack_is_taken) return;
    thread->stack_is_taken = false;
    if (!thread->stack_has_guard) return;
    zero_bytes(thread->stack.end - STACK_TOP, STACK_TOP);
    if (faulted) discard(thread->stack.start, thread->stack.end - STACK_TOP);
}

/* The address of the kept stack, if it can serve for this call of `mmap`. */
static long take_stack(struct thread *thread, const long *a) {
    struct span *stack = &thread->stack;
    if (a[0] || a[1] < 2 * STACK_TOP || a[1] % PAGE || a[2] != PROT_NONE ||
        a[3] != (MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK) || thread->stack_is_taken)
        return 0;
    if (!stack->start) {
        long start = pass_on(SYS_mmap, a);
        if (failed(start)) return 0;
        SYS(madvise, start, a[1], MADV_NOHUGEPAGE);
        *stack = (struct span){(char *)start, (char *)start + a[1]};
    }
    thread->stack_is_taken = stack->end - stack->start == a[1];
    return thread->stack_is_taken ? (long)stack->start : 0;
}

/* The C library opens all but a guard page, and gives the pages back at the thread's end. */
static long stack_call(struct thread *thread, long number, const long *a) {
    if (number != SYS_mprotect) return 0;
    char *start = (char *)a[0];
    if (start != thread->stack.start + PAGE || start + a[1] != thread->stack.end ||
        a[2] != (PROT_READ | PROT_WRITE))
        end_case(DEMOTE, 0);
    if (!thread->stack_has_guard && pass_on(number, a)) end_case(DEMOTE, 0);
    thread->stack_has_guard = true;
    return 0;
}

static void wait_for_thread(struct thread *thread, mcontext_t *saved, int *word) {
    if (thread->state != THREAD_STARTED || word != thread->id) end_case(DEMOTE, 0);
    if (!thread->parent_pointer) SYS(arch_prctl, GET_THREAD_POINTER, &thread->parent_pointer);
    saved->gregs[REG_RAX] = 0;
    exchange_registers(thread, saved);
    thread->state = THREAD_RUNNING;
    SYS(arch_prctl, SET_THREAD_POINTER, thread->own_pointer);
}

/* Between its start and the wait, the parent may only do what the thread could not tell. */
static void check_alone(const struct thread *thread, long number) {
    if (thread->state == THREAD_STARTED && number != SYS_brk) end_case(DEMOTE, 0);
}

/* Answers a call that concerns threads. False for any other. */
static bool thread_call(struct thread *thread, mcontext_t *saved, long number, const long *a) {
    long result = 0;
    switch (number) {
    case SYS_clone:
        result = start_thread(thread, saved, a);
        break;
    case SYS_mmap:
        if (!(result = take_stack(thread, a))) return false;
        break;
    case SYS_mprotect: case SYS_madvise: case SYS_munmap:
        if ((char *)a[0] < thread->stack.start || (char *)a[0] >= thread->stack.end) return false;
        result = stack_call(thread, number, a);
        break;
    case SYS_futex:
        if ((a[1] & FUTEX_OPERATION) != FUTEX_WAITS && (a[1] & FUTEX_OPERATION) != FUTEX_WAITS_FOR_BITS)
            return false;
        if (thread->state == NO_THREAD) return false;
        if (a[3]) end_case(DEMOTE, 0);
        wait_for_thread(thread, saved, (int *)a[0]);
        return true;
    case SYS_exit:
        if (thread->state != THREAD_RUNNING) return false;
        *thread->id = 0;
        exchange_registers(thread, saved);
        undo_thread(thread);
        return true;
    case SYS_gettid:
        if (thread->state != THREAD_RUNNING) return false;
        result = THREAD_ID;
        break;
    case SYS_clone3: /* the C library then tries `clone` */
    case SYS_statx:  /* and the runtime `fstat` */
        result = -ENOSYS;
        break;
    case SYS_rt_sigaction: /* the C library's own two, which only other threads send */
        if (a[0] != 32 && a[0] != 33) return false;
        break;
    case SYS_rt_sigprocmask: /* no signal but a fault can reach the program, and that runs cold */
        if (a[2]) *(uint64_t *)a[2] = 0;
        break;
    case SYS_prctl:
        if (a[0] != PR_SET_NAME) return false;
        break;
    case SYS_rseq:
    case SYS_set_robust_list:
        if (thread->state != THREAD_RUNNING) return false;
        break;
    default:
        return false;
    }
    saved->gregs[REG_RAX] = result;
    return true;
}
