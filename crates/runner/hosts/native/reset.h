/* Reset in place: one process runs every case, from its constructors to its last exit hook.
 *
 * The host and the program are two coroutines. The program's is saved once, before its first
 * constructor, and entered again for each case after its memory has been put back. A filter turns
 * each of its system calls into a signal, so none escapes `syscalls.h`. The commonest ones are also
 * wrapped at link time, which saves the signal. */

enum { HOST_STACK = 64 << 10, HANDLER_STACK = 64 << 10, MAX_KEPT_HEAP = 16 << 20 };

struct registers {
    uint64_t rbx, rbp, r12, r13, r14, r15, rsp;
};

/* Saves the caller in `from`, and returns to whoever was saved in `to`. */
void judge_switch(struct registers *from, const struct registers *to);
__asm__(".text\n"
        "judge_switch:\n"
        "    mov %rbx, 0(%rdi); mov %rbp, 8(%rdi); mov %r12, 16(%rdi); mov %r13, 24(%rdi)\n"
        "    mov %r14, 32(%rdi); mov %r15, 40(%rdi); mov %rsp, 48(%rdi)\n"
        "    mov 0(%rsi), %rbx; mov 8(%rsi), %rbp; mov 16(%rsi), %r12; mov 24(%rsi), %r13\n"
        "    mov 32(%rsi), %r14; mov 40(%rsi), %r15; mov 48(%rsi), %rsp\n"
        "    xor %eax, %eax; xor %ecx, %ecx; xor %edx, %edx; xor %esi, %esi; xor %edi, %edi\n"
        "    xor %r8d, %r8d; xor %r9d, %r9d; xor %r10d, %r10d; xor %r11d, %r11d\n"
        "    cld\n"
        "    ret\n");

/* All of the host's state lies outside the memory that a reset restores. */
static struct reset_host {
    _Alignas(16) char floating_point[512];
    struct registers host, program, ended;
    struct batch_buffer *buffer;
    char **argv;
    int flags, status;
    long faults;
    bool heap_size_known;
    struct call_state calls;
#ifdef FOR_RUST
    struct thread thread;
#endif
    struct snapshot snapshot;
} *resetter;

static void end_case(int flags, int status) {
    resetter->flags = flags;
    resetter->status = status;
    judge_switch(&resetter->ended, &resetter->host);
    __builtin_unreachable();
}

static void on_system_call(int signal, siginfo_t *information, void *context) {
    (void)signal;
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (information->si_arch != AUDIT_ARCH_X86_64) end_case(DEMOTE, 0);
    long arguments[] = {saved[REG_RDI], saved[REG_RSI], saved[REG_RDX],
                        saved[REG_R10], saved[REG_R8],  saved[REG_R9]};
#ifdef FOR_RUST
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
    if (thread_call(&resetter->thread, registers, information->si_syscall, arguments)) return;
    check_alone(&resetter->thread, information->si_syscall);
#endif
    saved[REG_RAX] = program_call(&resetter->calls, information->si_syscall, arguments);
}

static bool handle(int signal, void *handler) {
    /* The kernel's own layout. A case may end inside the handler, so the signal is never blocked. */
    const unsigned long has_restorer = 0x04000000;
    unsigned long action[] = {(uintptr_t)handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | has_restorer,
                              (uintptr_t)judge_leave_handler, 0};
    return !SYS(rt_sigaction, signal, action, 0, 8);
}

static bool trap_system_calls(void) {
    stack_t stack = {.ss_sp = allocate(HANDLER_STACK), .ss_size = HANDLER_STACK};
    uintptr_t direct = (uintptr_t)judge_syscall_return, handler = (uintptr_t)judge_handler_return;
    const size_t caller = offsetof(struct seccomp_data, instruction_pointer);
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, caller + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ, direct >> 32, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, caller),
        BPF_JUMP(BPF_JMP | BPF_JEQ, (uint32_t)direct, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, (uint32_t)handler, 1, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    return !SYS(sigaltstack, &stack) && handle(SIGSYS, on_system_call) &&
           install_filter(filter, sizeof filter);
}

/* Most programs grow their heap by at least the same amount in every case, and growing it costs
 * more than a small case does. So the heap stays as large as every case so far has made it. A case
 * that makes it smaller has had memory that a cold run lacks: it gives false, and runs cold. */
static bool keep_heap_size(struct reset_host *host) {
    struct call_state *calls = &host->calls;
    char *peak = calls->heap_peak;
    bool had_too_much = peak < calls->heap_floor;
    if (had_too_much || (!host->heap_size_known && peak - calls->first_heap_end <= MAX_KEPT_HEAP)) {
        struct span *heap = host->snapshot.heap;
        if ((char *)SYS(brk, peak) != peak) quit(1);
        calls->heap_floor = peak;
        heap->end = (char *)PAGE_UP(peak);
        SYS(madvise, heap->start, heap->end - heap->start, MADV_NOHUGEPAGE);
        host->faults = -1;
    }
    host->heap_size_known = true;
    return !had_too_much;
}

static int run_in_place(const struct request *request, struct record *record, char *output) {
    struct reset_host *host = resetter;
    struct call_state *calls = &host->calls;
    begin_calls(calls, request, output);
    set_arguments(request, host->argv);
    __asm__ volatile("fxrstor64 %0" : : "m"(host->floating_point));
    judge_switch(&host->host, &host->program);

#ifdef FOR_RUST
    undo_thread(&host->thread);
#endif
    struct rusage usage;
    SYS(getrusage, RUSAGE_SELF, &usage);
    undo_calls(calls);
    if (!keep_heap_size(host)) host->flags |= RUN_COLD;
    bool faulted = usage.ru_minflt + usage.ru_majflt != host->faults;
    restore_snapshot(&host->snapshot, faulted);
#ifdef FOR_RUST
    clear_stack(&host->thread, faulted);
#endif
    host->faults = usage.ru_minflt + usage.ru_majflt;
    record->status = host->status;
    record->cpu_microseconds = cpu_microseconds(&usage) - calls->cpu_at_start;
    record->peak_kib = usage.ru_maxrss;
    record->stdout_length = calls->stdout_length;
    record->stderr_length = calls->stderr_length;
    calls->cpu_at_start = cpu_microseconds(&usage);
    return host->flags | (calls->wrote_files ? WROTE_FILES : 0);
}

__attribute__((noreturn)) static void host_coroutine(void) {
    struct call_state *calls = &resetter->calls;
    calls->heap_floor = calls->first_heap_end = (char *)SYS(brk);
    for (int stream = 0; stream < 3; stream++) SYS(fstat, stream, &calls->stream_status[stream]);
    if (!faults_are_counted() ||
        !take_snapshot(&resetter->snapshot, calls->heap_floor, (char *)resetter->program.rsp) ||
        !trap_system_calls())
        reply(DEMOTE);
    serve(resetter->buffer, run_in_place);
}

/* `std::locale::classic()`. Its tables take longer to build than a small case takes to run, and no
 * program can tell when they were built. */
extern void _ZNSt6locale7classicEv(void) __attribute__((weak));

#ifdef FOR_RUST
static bool prepare_runtime(void);
#endif

/* Returns once for each case. */
static void serve_in_place(struct batch_buffer *buffer, char **argv) {
    if (_ZNSt6locale7classicEv) _ZNSt6locale7classicEv();
#ifdef FOR_RUST
    if (!prepare_runtime()) reply(DEMOTE);
#endif
    resetter = allocate(sizeof *resetter);
    resetter->buffer = buffer;
    resetter->argv = argv;
    uintptr_t *stack = (uintptr_t *)((char *)allocate(HOST_STACK) + HOST_STACK) - 2;
    *stack = (uintptr_t)host_coroutine;
    resetter->host.rsp = (uintptr_t)stack;
    __asm__ volatile("fxsave64 %0" : "=m"(resetter->floating_point));
    judge_switch(&resetter->program, &resetter->host);
}

static long wrapped_call(long number, long a, long b, long c) {
    long arguments[6] = {a, b, c};
#ifdef FOR_RUST
    if (resetter) check_alone(&resetter->thread, number);
#endif
    long result = resetter ? program_call(&resetter->calls, number, arguments)
                           : pass_on(number, arguments);
    if (!failed(result)) return result;
    errno = -result;
    return -1;
}

/* The names with underscores are the C library's own. Where it spells them otherwise, its calls
 * arrive by the signal instead. */
#define WRAP(symbol, call) \
    long __wrap_##symbol(int a, long b, long c) { return wrapped_call(SYS_##call, a, b, c); }
WRAP(read, read)
WRAP(write, write)
WRAP(writev, writev)
WRAP(__read, read)
WRAP(__write, write)
WRAP(__lseek64, lseek)
WRAP(__fstat64, fstat)
WRAP(_exit, exit_group)

extern void *__curbrk __attribute__((weak));

int __wrap___brk(void *wanted) {
    __curbrk = (void *)wrapped_call(SYS_brk, (long)wanted, 0, 0);
    if (__curbrk >= wanted) return 0;
    errno = ENOMEM;
    return -1;
}
