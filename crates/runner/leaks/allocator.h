/* Sees every allocation: through AddressSanitizer's hooks, or by standing in front of glibc. */

#ifdef UNDER_SANITIZER

int __sanitizer_install_malloc_and_free_hooks(void (*)(void *, size_t), void (*)(void *));

static void on_malloc(void *start, size_t size) { remember(start, size, NULL); }
static void on_free(void *start) { forget(start); }
static void watch_allocations(void) { __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free); }

#else

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void *);

#define CALLER __builtin_return_address(0)

static void watch_allocations(void) {}

/* glibc points at the last word before a free chunk, which must lie past the end of a block. */
static size_t padded(size_t size) { return size > SIZE_MAX / 2 ? size : size + sizeof(void *) + 1; }

/* Pointers that an earlier owner left in a block would hide a leak. Large blocks stay untouched, as
   they cost no memory until they are used. */
static void *cleared(char *start, size_t from, size_t size) {
    if (start && from < size && size - from <= 4096) memset(start + from, 0, size - from);
    return start;
}

void *malloc(size_t size) { return remember(cleared(__libc_malloc(padded(size)), 0, size), size, CALLER); }

void *calloc(size_t count, size_t each) {
    size_t size;
    if (__builtin_mul_overflow(count, each, &size)) size = SIZE_MAX;
    return remember(__libc_calloc(padded(size), 1), size, CALLER);
}

void free(void *start) {
    forget(start);
    __libc_free(start);
}

void *realloc(void *old, size_t size) {
    size_t old_size = forget(old);
    void *start = __libc_realloc(old, old && !size ? 0 : padded(size));
    if (!start && size) remember(old, old_size, CALLER);
    return remember(old && !old_size ? start : cleared(start, old_size, size), size, CALLER);
}

void *memalign(size_t alignment, size_t size) {
    return remember(cleared(__libc_memalign(alignment, padded(size)), 0, size), size, CALLER);
}

void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *start = memalign(alignment, size);
    if (start) *result = start;
    return start ? 0 : ENOMEM;
}

#endif
