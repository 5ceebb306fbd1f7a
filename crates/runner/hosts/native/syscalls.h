/* The system calls of a program that is reset in place.
 *
 * Each call is one of four kinds: imitated (the standard streams live in the batch buffer), passed on and
 * noted so that it can be undone (memory, files), passed on because it changes nothing, or unknown.
 * An unknown call abandons the case, and the judge moves the program to the fork server. */

enum { MAX_MAPPINGS = 4096 };

struct call_state {
    /* What each case starts afresh. */
    const struct request *request;
    char *output;
    uint64_t input_offset, stdout_length, stderr_length, cpu_at_start;
    uint64_t open_descriptors; /* a bit for each */
    bool wrote_files;
    char *heap_end, *heap_peak;
    size_t mapping_count;
    struct span mappings[MAX_MAPPINGS];

    char *first_heap_end;
    char *heap_floor; /* the real heap never ends below this: see `keep_heap_size` */
    struct stat stream_status[3];
};

enum { STANDARD_STREAMS = 7 };

/* Leaves the program for the host. `flags` are those of a reply. */
__attribute__((noreturn)) static void end_case(int flags, int status);

static bool is_open(const struct call_state *calls, long descriptor) {
    return (unsigned)descriptor < 64 && calls->open_descriptors >> descriptor & 1;
}

static bool starts_with(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

static long read_stdin(struct call_state *calls, char *to, size_t length, uint64_t offset) {
    struct field input = calls->request->input;
    if (offset >= input.length) return 0;
    if (length > input.length - offset) length = input.length - offset;
    copy_bytes(to, input.bytes + offset, length);
    return length;
}

static long transfer(struct call_state *calls, bool writing, int stream, char *bytes, size_t length) {
    if (writing != (stream != 0)) end_case(DEMOTE, 0);
    if (stream == 0) {
        length = read_stdin(calls, bytes, length, calls->input_offset);
        calls->input_offset += length;
    } else if (stream == 1) {
        if (length > MAX_OUTPUT - calls->stdout_length) end_case(RUN_COLD, 0);
        copy_bytes(calls->output + calls->stdout_length, bytes, length);
        calls->stdout_length += length;
    } else {
        if (length > MAX_OUTPUT - calls->stderr_length) end_case(RUN_COLD, 0);
        calls->stderr_length += length;
    }
    return length;
}

static long seek_stream(struct call_state *calls, int stream, long offset, int whence) {
    uint64_t size[] = {calls->request->input.length, calls->stdout_length, calls->stderr_length};
    if (stream && !offset && whence != SEEK_SET) return size[stream];
    if (stream || (unsigned)whence > SEEK_END) end_case(DEMOTE, 0);
    offset += whence == SEEK_SET ? 0 : whence == SEEK_CUR ? calls->input_offset : size[0];
    return offset < 0 ? -EINVAL : (long)(calls->input_offset = offset);
}

static long stream_call(struct call_state *calls, long number, const long *arguments) {
    int stream = arguments[0];
    char *pointer = (char *)arguments[1];
    switch (number) {
    case SYS_read:
    case SYS_write:
        return transfer(calls, number == SYS_write, stream, pointer, arguments[2]);
    case SYS_readv:
    case SYS_writev: {
        long total = 0;
        const struct iovec *part = (struct iovec *)pointer;
        for (int left = arguments[2]; left > 0; left--, part++)
            total += transfer(calls, number == SYS_writev, stream, part->iov_base, part->iov_len);
        return total;
    }
    case SYS_pread64:
        if (stream || arguments[3] < 0) break;
        return read_stdin(calls, pointer, arguments[2], arguments[3]);
    case SYS_lseek:
        return seek_stream(calls, stream, arguments[1], arguments[2]);
    case SYS_fstat: {
        struct stat *status = (struct stat *)pointer;
        *status = calls->stream_status[stream];
        status->st_size = stream ? seek_stream(calls, stream, 0, SEEK_END)
                                 : calls->request->input.length;
        status->st_blocks = PAGE_UP(status->st_size) / 512;
        return 0;
    }
    case SYS_ioctl:
        if ((unsigned)arguments[1] == TCGETS || arguments[1] == TIOCGWINSZ) return -ENOTTY;
        if (stream || arguments[1] != FIONREAD) break;
        *(int *)arguments[2] = calls->request->input.length - calls->input_offset;
        return 0;
    case SYS_fcntl:
        return SYS(fcntl, stream, arguments[1]);
    case SYS_close:
    case SYS_fsync:
    case SYS_fadvise64:
        return 0;
    }
    end_case(DEMOTE, 0);
}

static long pass_on(long number, const long *a) {
    return judge_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

static long descriptor_call(struct call_state *calls, long number, const long *arguments) {
    int descriptor = arguments[0];
    if (!is_open(calls, descriptor)) return -EBADF;
    if (number == SYS_close) calls->open_descriptors &= ~(1ull << descriptor);
    return descriptor < 3 ? stream_call(calls, number, arguments) : pass_on(number, arguments);
}

static long open_file(struct call_state *calls, const char *path, int flags, int mode) {
    bool writing = (flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC);
    if (starts_with(path, "/dev/stdin") && !writing) {
        if (!is_open(calls, 0) || !fill_stdin(calls->request->input)) end_case(DEMOTE, 0);
    } else if (starts_with(path, "/dev/std") || starts_with(path, "/dev/fd") ||
               starts_with(path, "/proc")) {
        end_case(DEMOTE, 0);
    }
    long descriptor = SYS(openat, AT_FDCWD, path, flags, mode);
    if (failed(descriptor)) return descriptor;
    /* A cold run would have given it the number of the standard stream that it closed. */
    if (descriptor >= MOVED_SOCKET || ~calls->open_descriptors & STANDARD_STREAMS)
        end_case(DEMOTE, 0);
    calls->open_descriptors |= 1ull << descriptor;
    calls->wrote_files |= writing;
    return descriptor;
}

/* The mapping of this case that holds a range; anything else is not the program's to change. */
static struct span *own_mapping(struct call_state *calls, long start, size_t length) {
    for (size_t i = calls->mapping_count; i--;) {
        struct span *mapping = &calls->mappings[i];
        if (mapping->start <= (char *)start && (char *)start < mapping->end &&
            length <= (size_t)(mapping->end - (char *)start))
            return mapping;
    }
    end_case(DEMOTE, 0);
}

static struct span *whole_mapping(struct call_state *calls, long start, size_t length) {
    struct span *mapping = own_mapping(calls, start, length);
    if (mapping->start + PAGE_UP(length) != mapping->end) end_case(DEMOTE, 0);
    return mapping;
}

static long map_memory(struct call_state *calls, const long *arguments) {
    int flags = arguments[3], descriptor = arguments[4];
    size_t length = arguments[1];
    if (calls->mapping_count == MAX_MAPPINGS || flags & MAP_GROWSDOWN) end_case(DEMOTE, 0);
    if (flags & MAP_FIXED) own_mapping(calls, arguments[0], length);
    if (!(flags & MAP_ANONYMOUS)) {
        if (!is_open(calls, descriptor)) return -EBADF;
        bool shared_write = flags & MAP_SHARED && arguments[2] & PROT_WRITE;
        if (descriptor < 3 && (descriptor || shared_write || !fill_stdin(calls->request->input)))
            end_case(DEMOTE, 0);
    }
    long start = pass_on(SYS_mmap, arguments);
    if (!failed(start) && !(flags & MAP_FIXED))
        calls->mappings[calls->mapping_count++] =
            (struct span){(char *)start, (char *)start + PAGE_UP(length)};
    return start;
}

static long move_heap_end(struct call_state *calls, char *wanted) {
    char *old = calls->heap_end, *floor = calls->heap_floor;
    if (!wanted) return (long)old;
    if (wanted > floor || old > floor) {
        char *real = wanted > floor ? wanted : floor;
        if ((char *)SYS(brk, real) != real) return (long)old;
    }
    /* Pages that a real heap would have lost must come back empty. */
    uintptr_t kept_end = PAGE_UP(old < floor ? old : floor);
    if (PAGE_UP(wanted) < kept_end) zero_bytes((char *)PAGE_UP(wanted), kept_end - PAGE_UP(wanted));
    if (wanted > calls->heap_peak) calls->heap_peak = wanted;
    return (long)(calls->heap_end = wanted);
}

static long memory_call(struct call_state *calls, long number, const long *arguments) {
    if (number == SYS_mprotect || number == SYS_madvise) {
        own_mapping(calls, arguments[0], arguments[1]);
        return pass_on(number, arguments);
    }
    struct span *mapping = whole_mapping(calls, arguments[0], arguments[1]);
    if (number == SYS_mremap && arguments[3] & ~MREMAP_MAYMOVE) end_case(DEMOTE, 0);
    long result = pass_on(number, arguments);
    if (failed(result)) return result;
    *mapping = number == SYS_mremap
                   ? (struct span){(char *)result, (char *)result + PAGE_UP(arguments[2])}
                   : calls->mappings[--calls->mapping_count];
    return result;
}

/* Programs that work until `clock()` nears the limit need it to start from zero. */
static long read_clock(struct call_state *calls, int clock, struct timespec *time) {
    long result = SYS(clock_gettime, clock, time);
    if (!result && (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)) {
        int64_t used = time->tv_sec * 1000000000ll + time->tv_nsec - calls->cpu_at_start * 1000;
        if (used < 0) used = 0;
        *time = (struct timespec){used / 1000000000, used % 1000000000};
    }
    return result;
}

static long program_call(struct call_state *calls, long number, const long *a) {
    switch (number) {
    case SYS_exit:
    case SYS_exit_group:
        end_case(0, a[0] & 255);
    case SYS_fcntl:
        if (a[1] != F_GETFL && a[1] != F_GETFD) break;
        return descriptor_call(calls, number, a);
    case SYS_read: case SYS_write: case SYS_readv: case SYS_writev: case SYS_pread64:
    case SYS_lseek: case SYS_fstat: case SYS_ioctl: case SYS_close: case SYS_fsync:
    case SYS_fadvise64:
        return descriptor_call(calls, number, a);
    case SYS_newfstatat:
        if (a[3] & AT_EMPTY_PATH && (!a[1] || !*(char *)a[1]))
            return descriptor_call(calls, SYS_fstat, (long[6]){a[0], a[2]});
        if ((int)a[0] != AT_FDCWD || starts_with((char *)a[1], "/dev/")) break;
        return pass_on(number, a);
    case SYS_open:
        return open_file(calls, (char *)a[0], a[1], a[2]);
    case SYS_openat:
        if ((int)a[0] != AT_FDCWD) break;
        return open_file(calls, (char *)a[1], a[2], a[3]);
    case SYS_mmap:
        return map_memory(calls, a);
    case SYS_brk:
        return move_heap_end(calls, (char *)a[0]);
    case SYS_munmap: case SYS_mremap: case SYS_mprotect: case SYS_madvise:
        return memory_call(calls, number, a);
    case SYS_clock_gettime:
        return read_clock(calls, a[0], (struct timespec *)a[1]);
    case SYS_prlimit64:
        if (a[2]) break;
        return pass_on(number, a);
    case SYS_rt_sigprocmask: /* `abort` unblocks its signal first; none is blocked */
        if (a[0] != SIG_UNBLOCK && a[1]) break;
        return pass_on(number, a);
    case SYS_tgkill: /* `abort` */
        if (a[2] != SIGABRT) break;
        end_case(RUN_COLD, 0);
    case SYS_access: case SYS_getcwd: case SYS_readlink: case SYS_uname: case SYS_sysinfo:
    case SYS_getpid: case SYS_gettid: case SYS_getuid: case SYS_geteuid: case SYS_getgid:
    case SYS_getegid: case SYS_getrlimit: case SYS_getrandom: case SYS_futex: case SYS_time:
    case SYS_gettimeofday: case SYS_clock_getres: case SYS_nanosleep: case SYS_clock_nanosleep:
    case SYS_sched_yield: case SYS_sched_getaffinity: case SYS_pause:
        return pass_on(number, a);
    }
    end_case(DEMOTE, 0);
}

static void begin_calls(struct call_state *calls, const struct request *request, char *output) {
    calls->request = request;
    calls->output = output;
    calls->input_offset = calls->stdout_length = calls->stderr_length = 0;
    calls->open_descriptors = STANDARD_STREAMS;
    calls->wrote_files = false;
    calls->heap_end = calls->heap_peak = calls->first_heap_end;
}

static void undo_calls(struct call_state *calls) {
    for (uint64_t open = calls->open_descriptors & ~STANDARD_STREAMS; open; open &= open - 1)
        SYS(close, __builtin_ctzll(open));
    while (calls->mapping_count) {
        struct span mapping = calls->mappings[--calls->mapping_count];
        SYS(munmap, mapping.start, mapping.end - mapping.start);
    }
    if (calls->heap_end > calls->heap_floor) SYS(brk, calls->heap_floor);
}
