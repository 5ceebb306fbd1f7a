/* The fork server: each case is a child that goes on from the point where the program starts. */

static struct fork_server {
    struct batch_buffer *buffer;
    char **argv;
    void *program[5];
    char filter[REQUESTS - FILTER];
    size_t filter_length;
} *server;

__attribute__((noreturn, noinline)) static void become_program(const struct request *request) {
    SYS(close, MOVED_SOCKET);
    /* The server may start processes; the program may not. */
    if (server->filter_length && !install_filter(server->filter, server->filter_length))
        SYS(kill, SYS(getpid), SIGKILL);
    SYS(mprotect, server->buffer->start, REQUESTS, PROT_NONE);
    set_arguments(request, server->argv);
    __builtin_longjmp(server->program, 1);
}

/* Empties one of the two output files, and gives the length that it had. */
static long drain(int descriptor, char *to) {
    long length = SYS(lseek, descriptor, 0, SEEK_END);
    if (!length) return 0;
    if (to && length <= MAX_OUTPUT) length = SYS(pread64, descriptor, to, length, 0);
    SYS(ftruncate, descriptor, 0);
    SYS(lseek, descriptor, 0, SEEK_SET);
    return length;
}

static int run_forked(const struct request *request, struct record *record, char *output) {
    if (!fill_stdin(request->input) || SYS(lseek, 0, 0, SEEK_SET)) return RUN_COLD | RESTART;
    pid_t child = fork();
    if (!child) become_program(request);
    int status;
    struct rusage usage;
    if (child < 0 || SYS(wait4, child, &status, 0, &usage) != child) return RUN_COLD | RESTART;

    long stdout_length = drain(1, output), stderr_length = drain(2, NULL);
    if (stdout_length < 0 || stdout_length > MAX_OUTPUT || stderr_length > UINT32_MAX)
        return RUN_COLD;
    record->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    record->cpu_microseconds = cpu_microseconds(&usage);
    record->peak_kib = usage.ru_maxrss;
    record->stdout_length = stdout_length;
    record->stderr_length = stderr_length;
    return WROTE_FILES;
}

/* Returns once in each child, and never in the server. */
__attribute__((noinline)) static void serve_by_forking(struct batch_buffer *buffer, char **argv) {
    server = allocate(sizeof *server);
    server->buffer = buffer;
    server->argv = argv;
    server->filter_length = header_of(buffer)->filter_length;
    copy_bytes(server->filter, buffer->start + FILTER, server->filter_length);
    if (!__builtin_setjmp(server->program)) serve(server->buffer, run_forked);
}
