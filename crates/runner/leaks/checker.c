/* A leak checker, preloaded into a program. LeakSanitizer needs `ptrace`, which the sandbox forbids.

   The *roots* are the static and thread-local variables of the program and its libraries, and the
   stacks of the functions that have not returned. A block is *reached* if a root or a reached block
   holds a pointer into it, and *lost* otherwise. Any aligned word counts as a pointer, so chance can
   hide a leak but cannot make one up.

   As the program ends, one line goes to standard error: MARKER, the lost bytes, the lost blocks, and
   for a few of those a word of return addresses in the executable, in hexadecimal with commas. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include "blocks.h"
/* It uses the former. */
#include "allocator.h"

#define MARKER "\n==judge leaks== "
#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum {
    MAX_THREADS = 1024,
    MAX_SHOWN = 3,
    /* How much of a stack is read when its thread's stack pointer is not known. */
    STACK_READ = 1 << 20,
    /* The part of glibc's record of a thread that holds the values of pthread_setspecific. */
    THREAD_RECORD = 1536,
};

static struct range stacks[MAX_THREADS];
static __thread struct range *own_stack __attribute__((tls_model("initial-exec")));
static uintptr_t load_offset;
static pid_t process;
/* A copy of standard error, which the program may close. */
static int report_to;
/* The reached blocks that are still to be read. */
static struct block **pending;
static size_t pending_count;

static int by_start(const void *one, const void *other) {
    uintptr_t a = ((const struct block *)one)->start, b = ((const struct block *)other)->start;
    return (a > b) - (a < b);
}

/* `blocks` is sorted by now. */
static struct block *block_at(uintptr_t address) {
    if (address < blocks[0].start) return NULL;
    size_t low = 0, high = block_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(blocks[middle].start <= address ? &low : &high) = middle;
    }
    /* A pointer just past the end, as a cursor leaves it, can still be used to free the block. */
    return address - blocks[low].start <= blocks[low].size ? &blocks[low] : NULL;
}

static void mark(uintptr_t low, uintptr_t high, enum state state) {
    const size_t word = sizeof(uintptr_t);
    for (uintptr_t at = (low + word - 1) / word * word; at + word <= high; at += word) {
        struct block *block = block_at(*(uintptr_t *)at);
        if (!block || block->state != LOST || block->start == low) continue;
        block->state = state;
        if (state == REACHED) pending[pending_count++] = block;
    }
}

static int mark_variables(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t low = 0;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) low = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS) low = (uintptr_t)object->dlpi_tls_data;
        /* The sanitizer remembers addresses that the program has forgotten. */
        if (low && !strstr(object->dlpi_name, "libasan")) mark(low, low + part->p_memsz, REACHED);
    }
    return 0;
}

static void find_lost(void) {
    size_t count = 0;
    for (size_t i = 0; i < capacity; i++)
        if (blocks[i].start) blocks[count++] = blocks[i];
    qsort(blocks, block_count, sizeof *blocks, by_start);
    pending = reserve(block_count * sizeof *pending);
    dl_iterate_phdr(mark_variables, NULL);
    mark(pthread_self(), pthread_self() + THREAD_RECORD, REACHED);
    for (size_t i = 0; i < MAX_THREADS; i++) mark(stacks[i].low, stacks[i].high, REACHED);
    while (pending_count) {
        struct block *block = pending[--pending_count];
        mark(block->start, block->start + block->size, REACHED);
    }
    for (struct block *block = blocks; block < blocks + block_count; block++)
        if (block->state != REACHED) mark(block->start, block->start + block->size, LOST_WITH_ANOTHER);
}

static struct trace trace_of(const struct block *block) {
    if (block->trace < MAX_TRACES) return traces[block->trace];
    return (struct trace){holds(executable, block->caller), {block->caller}};
}

/* The traces of the first few lost blocks, with the head of a lost list before its other nodes. */
static size_t choose_traces(struct trace *shown) {
    size_t count = 0;
    for (enum state state = LOST; state != REACHED && !count; state++) {
        for (size_t i = 0; i < block_count && count < MAX_SHOWN; i++) {
            struct trace trace = trace_of(&blocks[i]);
            int is_new = blocks[i].state == state && trace.depth;
            for (size_t j = 0; j < count && is_new; j++) is_new = memcmp(shown[j].frames, trace.frames, sizeof trace.frames);
            if (is_new) shown[count++] = trace;
        }
    }
    return count;
}

/* It runs after the program's own destructors and `atexit` functions. */
__attribute__((destructor)) static void report(void) {
    if (!is_recording || getpid() != process) return;
    is_paused++;
    lock();
    is_recording = 0;
    if (block_count) find_lost();
    size_t bytes = 0, lost = 0;
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].state != REACHED) bytes += blocks[i].size, lost++;
    struct trace shown[MAX_SHOWN];
    char line[128 + MAX_SHOWN * TRACE_DEPTH * 20], *end = line;
    end += sprintf(end, MARKER "%zu %zu", bytes, lost);
    for (size_t i = 0, count = choose_traces(shown); i < count; i++)
        for (unsigned j = 0; j < shown[i].depth; j++)
            end += sprintf(end, "%c%lx", j ? ',' : ' ', (unsigned long)(shown[i].frames[j] - 1 - load_offset));
    *end++ = '\n';
    unlock();
    if (write(report_to, line, end - line) < 0) return;
}

/* The executable comes first. */
static int find_executable(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    load_offset = object->dlpi_addr;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD) continue;
        if (!executable.high) executable.low = load_offset + part->p_vaddr;
        executable.high = load_offset + part->p_vaddr + part->p_memsz;
    }
    return 1;
}

__attribute__((constructor)) static void start(void) {
    process = getpid();
    report_to = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 200);
    if (report_to < 0) report_to = STDERR_FILENO;
    dl_iterate_phdr(find_executable, NULL);
    traces = reserve(MAX_TRACES * sizeof *traces);
    grow();
    watch_allocations();
    is_recording = 1;
}

static void add_stack(uintptr_t high, size_t size) {
    lock();
    for (size_t i = 0; i < MAX_THREADS && !own_stack; i++)
        if (!stacks[i].high) own_stack = &stacks[i];
    if (own_stack) *own_stack = (struct range){high - (size < STACK_READ ? size : STACK_READ), high};
    unlock();
}

static void remove_stack(void *unused) {
    (void)unused;
    lock();
    if (own_stack) *own_stack = (struct range){0, 0};
    own_stack = NULL;
    unlock();
}

typedef int main_function(int, char **, char **);
static main_function *program_main;

/* Once `main` has returned, its variables hold nothing. The arguments may still, as may `environ`. */
static int run_main(int count, char **arguments, char **environment) {
    add_stack((uintptr_t)environment, STACK_READ);
    int status = program_main(count, arguments, environment);
    own_stack->low = (uintptr_t)arguments;
    return status;
}

int __libc_start_main(main_function *main, int count, char **arguments, void *init, void *fini, void *loader, void *end) {
    program_main = main;
    return NEXT(__libc_start_main)(run_main, count, arguments, init, fini, loader, end);
}

struct thread_start {
    void *(*function)(void *);
    void *argument;
};

static void *run_thread(void *held) {
    struct thread_start start = *(struct thread_start *)held;
    pthread_attr_t attributes;
    void *low, *result;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        add_stack((uintptr_t)low + size, size);
    }
    free(held);
    pthread_cleanup_push(remove_stack, NULL);
    result = start.function(start.argument);
    pthread_cleanup_pop(1);
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
    is_paused++;
    struct thread_start *start = malloc(sizeof *start);
    if (start) *start = (struct thread_start){function, argument};
    int error = start ? NEXT(pthread_create)(thread, attributes, run_thread, start) : EAGAIN;
    is_paused--;
    if (error) free(start);
    return error;
}

/* What lies below this frame is left over from calls that have returned. */
__attribute__((noinline)) static void cut_stack(void) {
    if (own_stack) own_stack->low = (uintptr_t)__builtin_frame_address(0);
}

/* The first statement puts the caller's registers on the stack. */
#define ENDING(name, skips_destructors)  \
    void name(int status) {              \
        __builtin_unwind_init();         \
        cut_stack();                     \
        if (skips_destructors) report(); \
        NEXT(name)(status);              \
        __builtin_unreachable();         \
    }

ENDING(exit, 0)
ENDING(quick_exit, 1)
ENDING(_exit, 1)
ENDING(_Exit, 1)
