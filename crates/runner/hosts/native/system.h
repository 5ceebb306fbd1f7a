/* System calls without the C library.
 *
 * The host shares a process with a program that may define its own `read` or `memset`, and whose
 * `errno` and library state it must not disturb. */

#define PAGE 4096ul
#define PAGE_DOWN(address) ((uintptr_t)(address) & ~(PAGE - 1))
#define PAGE_UP(address) PAGE_DOWN((uintptr_t)(address) + PAGE - 1)

/* Makes a call with up to six arguments, and gives the kernel's own result: -errno on failure. */
#define SYS(...) SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_PADDED(name, a, b, c, d, e, f, ...) \
    judge_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

#if defined(__x86_64__)
#define CAN_RESET 1

/* The only two places from which the filter of a reset lets a call through to the kernel. */
long judge_syscall(long number, long a, long b, long c, long d, long e, long f);
void judge_leave_handler(void);
extern const char judge_syscall_return[], judge_handler_return[];
__asm__(".text\n"
        "judge_syscall:\n"
        "    mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "    mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
        "    syscall\n"
        "judge_syscall_return:\n"
        "    ret\n"
        "judge_leave_handler:\n"
        "    mov $15, %eax\n"
        "    syscall\n"
        "judge_handler_return:\n"
        "    ud2\n");

static inline void copy_bytes(void *to, const void *from, size_t length) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(length) : : "memory");
}

static inline void zero_bytes(void *to, size_t length) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(length) : "a"(0) : "memory");
}
#else
#define CAN_RESET 0

static long judge_syscall(long number, long a, long b, long c, long d, long e, long f) {
    int kept = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1) result = -errno;
    errno = kept;
    return result;
}

#define copy_bytes __builtin_memcpy
#endif

static inline bool failed(long result) { return (unsigned long)result > -4096ul; }

__attribute__((noreturn)) static void quit(int code) {
    for (;;) SYS(exit_group, code);
}

/* Address space with an inaccessible margin on each side, so that a program that runs off the end
 * of one of its own blocks crashes instead of writing on the host. */
static char *reserve(size_t length) {
    const size_t margin = 1 << 20;
    long start = SYS(mmap, 0, length + 2 * margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (failed(start)) quit(1);
    return (char *)start + margin;
}

static void *allocate(size_t length) {
    char *start = reserve(length);
    if (SYS(mprotect, start, length, PROT_READ | PROT_WRITE)) quit(1);
    return start;
}

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static uint64_t cpu_microseconds(const struct rusage *usage) {
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000ull +
           usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
}

static bool install_filter(const void *instructions, size_t length) {
    struct sock_fprog filter = {length / sizeof(struct sock_filter), (void *)instructions};
    return !SYS(prctl, PR_SET_NO_NEW_PRIVS, 1) &&
           !SYS(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}
