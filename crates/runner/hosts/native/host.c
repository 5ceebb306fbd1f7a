/* The warm host of C, C++ and Rust programs. It is linked into the unedited program, and takes
 * over after the C library has started and before the program's first constructor.
 *
 * The parts are headers so that all of it is one object, with no name that could clash. */

#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "system.h"

#include "batch.h"
#include "fork.h"
#if CAN_RESET
#include "snapshot.h"

#include "syscalls.h"
#ifdef FOR_RUST
#include "thread.h"
#endif
#include "reset.h"
#ifdef FOR_RUST
#include "rust.h"
#endif
#endif

static void start_host(int argc, char **argv, char **environment) {
    (void)argc, (void)environment;
    struct batch_buffer *buffer = allocate(sizeof *buffer);
    open_buffer(buffer);
#if CAN_RESET
    if (header_of(buffer)->mode == MODE_RESET) {
        serve_in_place(buffer, argv);
        return;
    }
#endif
    serve_by_forking(buffer, argv);
}

#ifdef SANITIZED
/* The sanitizers come with shared libraries, whose constructors then run once. The program's own
 * have later priorities. */
#define HOOKS ".init_array.00001"
#else
#define HOOKS ".preinit_array"
#endif

__attribute__((used, section(HOOKS))) static void (*const hook)(int, char **, char **) = start_host;
