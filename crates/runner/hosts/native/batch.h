/* The host's side of the batch protocol, which `src/warm/batch.rs` defines. */

enum { BUFFER_DESCRIPTOR = 3, SOCKET_DESCRIPTOR = 4, MOVED_SOCKET = 60 };
enum { FILTER = 256, REQUESTS = 4096, RESULTS = 8 << 20, BUFFER_SIZE = 16 << 20 };
enum { MAX_OUTPUT = 4 << 20, BATCH_OUTPUT = 1 << 20 };
enum { MODE_FORK = 1, MODE_RESET = 2 };
enum { SCRATCH_USED = 1, RESTART = 2, DEMOTE = 4, RUN_COLD = 8 };
/* Not a reply: the case may have made files, so the working folder is to be looked at. */
enum { WROTE_FILES = 256 };
#define ABSENT UINT32_MAX

struct header {
    uint64_t cases, budget_nanoseconds, done, results_end, mode, filter_length;
};

struct record {
    int32_t status;
    uint32_t cpu_microseconds, peak_kib, stderr_length, stdout_length;
};

/* Bytes in the batch buffer; a NUL follows them. */
struct field {
    char *bytes;
    uint32_t length;
};

struct request {
    struct field input;
    uint32_t arguments, files, collected;
    char *first_argument, *first_file, *first_collected;
};

struct batch_buffer {
    char *start;
    char *next_request, *next_record;
    long clean_listing;
    char entries[1024];
};

/* Runs one case. It fills in `record`, puts the output at `output`, and returns reply flags. */
typedef int run_case(const struct request *request, struct record *record, char *output);

static volatile struct header *header_of(const struct batch_buffer *buffer) {
    return (struct header *)buffer->start;
}

static void open_buffer(struct batch_buffer *buffer) {
    buffer->start = reserve(BUFFER_SIZE);
    if (failed(SYS(mmap, buffer->start, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                   BUFFER_DESCRIPTOR)))
        quit(1);
    /* The program's first own descriptor must be 3, as in a cold run. */
    if (SYS(dup3, SOCKET_DESCRIPTOR, MOVED_SOCKET) != MOVED_SOCKET) quit(1);
    SYS(close, BUFFER_DESCRIPTOR);
    SYS(close, SOCKET_DESCRIPTOR);
}

static void reply(unsigned char flags) {
    if (SYS(write, MOVED_SOCKET, &flags, 1) != 1 || flags & (RESTART | DEMOTE)) quit(0);
}

static uint32_t take_number(char **cursor) {
    uint32_t number;
    __builtin_memcpy(&number, *cursor, sizeof number);
    *cursor += sizeof number;
    return number;
}

static struct field take_field(char **cursor) {
    uint32_t length = take_number(cursor);
    struct field field = {*cursor, length};
    *cursor += length + 1;
    return field;
}

static char *skip_fields(char **cursor, uint32_t count) {
    char *first = *cursor;
    while (count--) take_field(cursor);
    return first;
}

static struct request take_request(char **cursor) {
    struct request request;
    request.arguments = take_number(cursor);
    request.files = take_number(cursor);
    request.collected = take_number(cursor);
    request.input = take_field(cursor);
    request.first_argument = skip_fields(cursor, request.arguments);
    request.first_file = skip_fields(cursor, 2 * request.files);
    request.first_collected = skip_fields(cursor, request.collected);
    return request;
}

/* The judge starts a host with as many arguments as its cases have. */
static void set_arguments(const struct request *request, char **argv) {
    char *cursor = request->first_argument;
    for (uint32_t i = 0; i < request->arguments; i++) argv[i + 1] = take_field(&cursor).bytes;
}

static bool fill(long descriptor, struct field content) {
    return SYS(pwrite64, descriptor, content.bytes, content.length, 0) == content.length;
}

static bool fill_stdin(struct field input) {
    return !SYS(ftruncate, 0, input.length) && fill(0, input);
}

static bool write_files(const struct request *request) {
    char *cursor = request->first_file;
    for (uint32_t i = 0; i < request->files; i++) {
        const char *name = take_field(&cursor).bytes;
        long file = SYS(openat, AT_FDCWD, name, O_WRONLY | O_CREAT | O_TRUNC, 0644);
        if (failed(file)) return false;
        bool written = fill(file, take_field(&cursor));
        SYS(close, file);
        if (!written) return false;
    }
    return true;
}

/* Moves the files that the case was to write into the batch buffer. */
static bool collect_files(struct batch_buffer *buffer, const struct request *request, char **end) {
    char *cursor = request->first_collected;
    for (uint32_t i = 0; i < request->collected; i++) {
        const char *name = take_field(&cursor).bytes;
        uint32_t length = ABSENT;
        long room = buffer->start + BUFFER_SIZE - *end - PAGE;
        if (room <= 0) return false;
        long file = SYS(openat, AT_FDCWD, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (!failed(file)) {
            long got = SYS(read, file, *end + sizeof length, room);
            SYS(close, file);
            if (failed(got) || got == room || SYS(unlinkat, AT_FDCWD, name)) return false;
            length = got;
        }
        __builtin_memcpy(*end, &length, sizeof length);
        *end += sizeof length + (length == ABSENT ? 0 : length);
    }
    return true;
}

/* The size of the working folder's listing, which grows with each file left there. */
static long listing_size(struct batch_buffer *buffer) {
    long folder = SYS(openat, AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    long size = SYS(getdents64, folder, buffer->entries, sizeof buffer->entries);
    SYS(close, folder);
    return size;
}

static int serve_case(struct batch_buffer *buffer, run_case *run) {
    struct request request = take_request(&buffer->next_request);
    struct record record = {0};
    char *output = buffer->next_record + sizeof record;
    if (!write_files(&request)) return RUN_COLD | SCRATCH_USED;
    if (!buffer->clean_listing) buffer->clean_listing = listing_size(buffer);
    int flags = run(&request, &record, output);
    if (flags & (RUN_COLD | DEMOTE)) return flags | SCRATCH_USED;
    char *end = output + record.stdout_length;
    if (!collect_files(buffer, &request, &end)) return RUN_COLD | SCRATCH_USED;
    __builtin_memcpy(buffer->next_record, &record, sizeof record);
    buffer->next_record = end;
    header_of(buffer)->results_end = end - buffer->start;
    __atomic_add_fetch(&header_of(buffer)->done, 1, __ATOMIC_RELEASE);
    if (record.status < 0 || (flags & WROTE_FILES && listing_size(buffer) != buffer->clean_listing))
        flags |= SCRATCH_USED;
    return flags & ~WROTE_FILES;
}

__attribute__((noreturn)) static void serve(struct batch_buffer *buffer, run_case *run) {
    for (int flags = 0;;) {
        char go;
        reply(flags);
        if (SYS(read, MOVED_SOCKET, &go, 1) != 1) quit(0);
        uint64_t left = header_of(buffer)->cases;
        uint64_t deadline = nanoseconds_now() + header_of(buffer)->budget_nanoseconds;
        buffer->next_request = buffer->start + REQUESTS;
        buffer->next_record = buffer->start + RESULTS;
        do flags = serve_case(buffer, run);
        while (!flags && --left && buffer->next_record < buffer->start + RESULTS + BATCH_OUTPUT &&
               nanoseconds_now() < deadline);
    }
}
