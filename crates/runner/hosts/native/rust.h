/* What Rust's runtime does before `main`. In a reset it would change the process, or take longer
 * than a case does, so its first calls are answered here. Any later call is the program's own, and
 * goes the usual way.
 *
 * The runtime turns a stack overflow into an abort, by a handler that it installs unless it finds
 * one. It finds the host's, which leaves every fault to a cold run. */

struct pollfd;
int __real_poll(struct pollfd *descriptors, unsigned long count, int timeout);
sighandler_t __real_signal(int signal, sighandler_t handler);
int __real_sigaction(int signal, const struct sigaction *wanted, struct sigaction *old);
int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);

/* This is among the program's data, so a reset clears it. */
static struct {
    bool polled, ignored_pipes, asked_for_stack;
    int handlers_asked_for;
} runtime;

static bool is_first(bool *done) {
    bool first = resetter && !*done;
    *done = true;
    return first;
}

static void on_fault(int signal) {
    (void)signal;
    end_case(RUN_COLD | RESTART, 0);
}

/* Are the standard streams open? */
int __wrap_poll(struct pollfd *descriptors, unsigned long count, int timeout) {
    return count == 3 && is_first(&runtime.polled) ? 0 : __real_poll(descriptors, count, timeout);
}

/* No pipe can be made in a reset. */
sighandler_t __wrap_signal(int signal, sighandler_t handler) {
    if (signal == SIGPIPE && is_first(&runtime.ignored_pipes)) return SIG_DFL;
    return __real_signal(signal, handler);
}

int __wrap_sigaction(int signal, const struct sigaction *wanted, struct sigaction *old) {
    if (!resetter || wanted || (signal != SIGSEGV && signal != SIGBUS) ||
        runtime.handlers_asked_for++ >= 2)
        return __real_sigaction(signal, wanted, old);
    old->sa_handler = on_fault;
    return 0;
}

/* Only the runtime's handler needs the answer, which comes from reading `/proc`. */
int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return is_first(&runtime.asked_for_stack) ? ENOSYS : __real_pthread_getattr_np(thread, attributes);
}

extern int mallopt(int parameter, int value) __attribute__((weak));

static bool prepare_runtime(void) {
    /* A thread would otherwise map a heap of its own for each case. */
    const int most_arenas = -8;
    if (mallopt) mallopt(most_arenas, 1);
    return handle(SIGSEGV, on_fault) && handle(SIGBUS, on_fault);
}
