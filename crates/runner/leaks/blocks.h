/* The blocks that a program holds, and where each was allocated. None of it is on the heap. */

enum {
    TRACE_DEPTH = 12,
    /* Unwinding takes microseconds, so later blocks remember only their direct caller. */
    MAX_TRACES = 30000,
};

enum state { LOST, LOST_WITH_ANOTHER, REACHED };

struct block {
    uintptr_t start;
    size_t size;
    uintptr_t caller;
    /* An index into `traces`, or MAX_TRACES for none. */
    uint32_t trace;
    enum state state;
};

/* Return addresses within the executable, innermost first. */
struct trace {
    unsigned depth;
    uintptr_t frames[TRACE_DEPTH];
};

struct range {
    uintptr_t low, high;
};

/* A hash table by `start`, with linear probing. */
static struct block *blocks;
static size_t capacity, block_count;
static struct trace *traces;
static unsigned trace_count;
static struct range executable;
static char locked;
static int is_recording;
/* Set while this thread allocates for the checker, or for the C library's own records. */
static __thread int is_paused __attribute__((tls_model("initial-exec")));

static void lock(void) {
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock(void) { __atomic_clear(&locked, __ATOMIC_RELEASE); }

static void *reserve(size_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) abort();
    return memory;
}

static int holds(struct range range, uintptr_t address) { return range.low <= address && address < range.high; }

static size_t home_of(uintptr_t start) { return (start * 0x9E3779B97F4A7C15u >> 24) & (capacity - 1); }

static size_t slot_of(uintptr_t start) {
    size_t slot = home_of(start);
    while (blocks[slot].start && blocks[slot].start != start) slot = (slot + 1) & (capacity - 1);
    return slot;
}

static void grow(void) {
    struct block *old = blocks;
    size_t old_capacity = capacity;
    capacity = capacity ? capacity * 2 : 1024;
    blocks = reserve(capacity * sizeof *blocks);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].start) blocks[slot_of(old[i].start)] = old[i];
    if (old) munmap(old, old_capacity * sizeof *old + 1);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    struct trace *trace = argument;
    uintptr_t address = _Unwind_GetIP(context);
    if (holds(executable, address)) trace->frames[trace->depth++] = address;
    return trace->depth == TRACE_DEPTH ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void *remember(void *start, size_t size, void *caller) {
    if (!start || !is_recording || is_paused) return start;
    uint32_t trace = MAX_TRACES;
    if (trace_count < MAX_TRACES) trace = __atomic_fetch_add(&trace_count, 1, __ATOMIC_RELAXED);
    if (trace < MAX_TRACES) {
        is_paused++;
        _Unwind_Backtrace(add_frame, &traces[trace]);
        is_paused--;
    }
    lock();
    if (is_recording) {
        if (block_count * 4 >= capacity * 3) grow();
        struct block *slot = &blocks[slot_of((uintptr_t)start)];
        block_count += !slot->start;
        *slot = (struct block){(uintptr_t)start, size, (uintptr_t)caller, trace, LOST};
    }
    unlock();
    return start;
}

/* Gives the size of the block, or 0 if it was not known. */
static size_t forget(const void *start) {
    size_t size = 0;
    if (!start || !is_recording) return size;
    lock();
    size_t hole = is_recording ? slot_of((uintptr_t)start) : 0, mask = capacity - 1;
    if (is_recording && blocks[hole].start) {
        size = blocks[hole].size;
        block_count--;
        for (size_t next = (hole + 1) & mask; blocks[next].start; next = (next + 1) & mask) {
            if (((next - home_of(blocks[next].start)) & mask) < ((next - hole) & mask)) continue;
            blocks[hole] = blocks[next];
            hole = next;
        }
        blocks[hole].start = 0;
    }
    unlock();
    return size;
}
