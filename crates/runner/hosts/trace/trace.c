/* Linked into a traced C or C++ program: keeps what its comparisons see, and writes the trace as it
 * exits. `judge_trace::record` defines the file, and `judge_trace::assembly` makes the calls.
 *
 * JUDGE_GARBAGE is the byte to fill memory with that the program has not written. In the plain
 * build such memory most often holds zero, which hides the mistake.
 *
 * The program may have a `write` or an `open` of its own, so those go through `syscall`. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_COMPARISONS = 4096, MAX_TEXT = 32, MAX_CASES = 64 };
enum { INTEGERS, FLOATS, TEXTS };
enum { LESS = 1, EQUAL = 2, GREATER = 4 };
enum { GARBAGE_STACK = 256 << 10 };

struct comparison {
    uint32_t site, equal_count;
    uint8_t kind, orders, lengths[2], common_prefix, padding[3];
    union {
        struct { int64_t nearest[2], least, greatest, last[2]; } integers;
        struct { double nearest[2], least, greatest; } floats;
        char texts[2][MAX_TEXT];
    };
};

/* These have a size that depends on the program, so its assembly defines them. */
extern const uint32_t judge_branch_count, judge_line_count;
extern uint32_t judge_branches[], judge_words[];
extern uint8_t judge_lines[];
extern uint16_t judge_places[]; /* for each site, 1 + its index in `comparisons` */

_Alignas(16) char judge_garbage[16];
static struct comparison comparisons[MAX_COMPARISONS], overflow;
static uint32_t comparison_count;

static inline struct comparison *at_site(uint32_t site, int kind) {
    uint32_t place = judge_places[site];
    if (place) return &comparisons[place - 1];
    if ((place = comparison_count) >= MAX_COMPARISONS) return &overflow;
    judge_places[site] = comparison_count = place + 1;
    comparisons[place].site = site;
    comparisons[place].kind = kind;
    return &comparisons[place];
}

/* Notes an order, and says whether the pair is to be kept as the nearest. */
static inline bool note_order(struct comparison *seen, int order, bool is_nearer) {
    int before = seen->orders;
    seen->orders |= order;
    seen->equal_count += order == EQUAL;
    return !before || (order != EQUAL && (before == EQUAL || is_nearer));
}

static inline uint64_t integer_gap(int64_t a, int64_t b) {
    return a < b ? (uint64_t)b - a : (uint64_t)a - b;
}

static inline void integers(int64_t left, int64_t right, bool left_varies, uint32_t site) {
    struct comparison *seen = at_site(site, INTEGERS);
    __auto_type kept = &seen->integers;
    int64_t low = left_varies && left < right ? left : right;
    int64_t high = left_varies && left > right ? left : right;
    if (!seen->orders || low < kept->least) kept->least = low;
    if (!seen->orders || high > kept->greatest) kept->greatest = high;
    kept->last[0] = left, kept->last[1] = right;
    bool is_nearer = integer_gap(left, right) < integer_gap(kept->nearest[0], kept->nearest[1]);
    if (note_order(seen, left < right ? LESS : left > right ? GREATER : EQUAL, is_nearer))
        kept->nearest[0] = left, kept->nearest[1] = right;
}

/* A compiler puts a constant on the left. */
#define INTEGERS_OF(bytes, type)                                                                   \
    void judge_cmp##bytes(uint64_t a, uint64_t b, uint32_t site) {                                 \
        integers((type)a, (type)b, true, site);                                                    \
    }                                                                                              \
    void judge_const_cmp##bytes(uint64_t a, uint64_t b, uint32_t site) {                           \
        integers((type)a, (type)b, false, site);                                                   \
    }
INTEGERS_OF(1, int8_t)
INTEGERS_OF(2, int16_t)
INTEGERS_OF(4, int32_t)
INTEGERS_OF(8, int64_t)

/* `cases` holds their number, their width in bits, and then each value. */
void judge_switch_cases(uint64_t value, const uint64_t *cases, uint32_t first_site) {
    int spare = 64 - cases[1];
    for (uint32_t i = 0; i < cases[0] && i < MAX_CASES; i++)
        integers((int64_t)(cases[2 + i] << spare) >> spare, (int64_t)(value << spare) >> spare,
                 false, first_site + i);
}

void judge_cmpd(double left, double right, uint32_t site) {
    double gap = __builtin_fabs(left - right);
    if (!__builtin_isfinite(gap)) return;
    struct comparison *seen = at_site(site, FLOATS);
    __auto_type kept = &seen->floats;
    double low = left < right ? left : right, high = left < right ? right : left;
    if (!seen->orders || low < kept->least) kept->least = low;
    if (!seen->orders || high > kept->greatest) kept->greatest = high;
    bool is_nearer = gap < __builtin_fabs(kept->nearest[0] - kept->nearest[1]);
    if (note_order(seen, left < right ? LESS : left > right ? GREATER : EQUAL, is_nearer))
        kept->nearest[0] = left, kept->nearest[1] = right;
}

void judge_cmpf(float left, float right, uint32_t site) { judge_cmpd(left, right, site); }

/* The start of a libstdc++ `std::string` is laid out like this too. */
struct text {
    const char *bytes;
    size_t length;
};

static struct text terminated(const char *bytes, size_t most) {
    size_t length = 0;
    while (length < most && length <= MAX_TEXT && bytes[length]) length++;
    return (struct text){bytes, length};
}

static void texts(struct text left, struct text right, uint32_t site) {
    struct text sides[] = {left, right};
    size_t common = 0;
    while (common < left.length && common < right.length && common < MAX_TEXT &&
           left.bytes[common] == right.bytes[common])
        common++;
    int next[2];
    for (int i = 0; i < 2; i++) {
        if (sides[i].length > MAX_TEXT) sides[i].length = MAX_TEXT;
        next[i] = common < sides[i].length ? (unsigned char)sides[i].bytes[common] : -1;
    }
    struct comparison *seen = at_site(site, TEXTS);
    int order = next[0] < next[1] ? LESS : next[0] > next[1] ? GREATER : EQUAL;
    if (!note_order(seen, order, common > seen->common_prefix)) return;
    seen->common_prefix = common;
    for (int i = 0; i < 2; i++) {
        seen->lengths[i] = sides[i].length;
        for (size_t at = 0; at < sides[i].length; at++) seen->texts[i][at] = sides[i].bytes[at];
    }
}

#define BEFORE_CALL(name, left, right)                                                             \
    void judge_##name(const void *a, const void *b, size_t n, uint32_t site) {                     \
        (void)n;                                                                                   \
        texts(left, right, site);                                                                  \
    }
#define CHARS(bytes) terminated(bytes, SIZE_MAX)
#define STRING(object) (*(const struct text *)object)
BEFORE_CALL(chars_chars, CHARS(a), CHARS(b))
BEFORE_CALL(prefixes, terminated(a, n), terminated(b, n))
BEFORE_CALL(memory, ((struct text){a, n}), ((struct text){b, n}))
BEFORE_CALL(string_string, STRING(a), STRING(b))
BEFORE_CALL(string_chars, STRING(a), CHARS(b))
BEFORE_CALL(chars_string, CHARS(a), STRING(b))

/* Of all destructors, one with this priority runs last. */
__attribute__((destructor(101))) void judge_write_trace(void) {
    /* A file that nobody collects would make a warm host clear the folder after each case. */
    if (judge_garbage[0] && getenv("JUDGE_NO_TRACE")) return;
    uint32_t counts[] = {comparison_count, 0, 0}, *word = judge_words;
    for (uint32_t site = 0; site < judge_branch_count; site++)
        if (judge_branches[site]) *word++ = site, *word++ = judge_branches[site], counts[1]++;
    for (uint32_t probe = 0; probe < judge_line_count; probe++)
        if (judge_lines[probe]) *word++ = probe, counts[2]++;
    struct iovec parts[] = {
        {counts, sizeof counts},
        {comparisons, counts[0] * sizeof *comparisons},
        {judge_words, (word - judge_words) * sizeof *word},
    };
    long file = syscall(SYS_openat, AT_FDCWD, "judge.trace", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (file >= 0) syscall(SYS_writev, file, parts, 3);
}

/* The first read of garbage counts as a comparison. The trace is written at once, since a crash may
 * follow. */
#define READ_OF(bytes, type)                                                                       \
    void judge_load##bytes(const void *address, uint64_t unused, uint32_t site) {                  \
        (void)unused;                                                                              \
        type value, garbage;                                                                       \
        __builtin_memcpy(&value, address, bytes);                                                  \
        __builtin_memcpy(&garbage, judge_garbage, bytes);                                          \
        if (value == garbage) note_garbage(site);                                                  \
    }

static void note_garbage(uint32_t site) {
    static bool is_noted;
    if (is_noted) return;
    is_noted = true;
    int64_t garbage;
    __builtin_memcpy(&garbage, judge_garbage, sizeof garbage);
    integers(garbage, garbage, true, site);
    judge_write_trace();
}

READ_OF(1, int8_t)
READ_OF(2, int16_t)
READ_OF(4, int32_t)
READ_OF(8, int64_t)

__attribute__((noinline)) static void fill_stack(int garbage) {
    char below[GARBAGE_STACK];
    memset(below, garbage, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

__attribute__((constructor(101))) static void spread_garbage(void) {
    const char *setting = getenv("JUDGE_GARBAGE");
    if (!setting) return;
    int garbage = strtol(setting, NULL, 10);
    memset(judge_garbage, garbage, sizeof judge_garbage);
#ifdef M_PERTURB
    mallopt(M_PERTURB, garbage ^ 0xff);
#endif
    fill_stack(garbage);
}
