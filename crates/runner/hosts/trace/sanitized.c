/* Linked into the sanitized variant of a program.
 *
 * `int a[n]` with `n` equal to 0 is undefined by the standard, but every compiler allows it, and
 * right programs have it. Any other bad length ends the run. */

#include <stdint.h>

void __ubsan_handle_vla_bound_not_positive_abort(void *place, uintptr_t length);

void __wrap___ubsan_handle_vla_bound_not_positive(void *place, uintptr_t length) {
    if (length) __ubsan_handle_vla_bound_not_positive_abort(place, length);
}
