/* Calls one function of a C or C++ source. `src/source/function/native.rs` writes the code that
 * follows the source, and `src/call/native/` defines the request.
 *
 * A *form* is one way to call a function: an overload, with a number of parameters. A *slot* holds
 * one parameter, or the result. Its *depth* is its number of pointers. A *grid* is an array of
 * arrays in one block, whose rows have a fixed *width*. */
#pragma GCC system_header
#include "judge_values.h"

enum { JUDGE_MAX_SLOTS = 34, JUDGE_UNWRITTEN = 0xa5, JUDGE_ANY_WIDTH = -1 };

typedef struct {
    judge_element element;
    int depth;
    long width;
    /* The value itself at depth 0, and otherwise the pointer. */
    void *data;
    long rows, *columns;
    /* Whether `rows` is all that there is room for. */
    int is_bounded;
} judge_slot;

static judge_slot judge_slots[JUDGE_MAX_SLOTS];
static int judge_taken, judge_misfit;
static const char *judge_mark;
/* Every block stays reachable from here, so that none is a leak of the student's. */
static void **judge_blocks;
static judge_size judge_block_count;

static long judge_form;

/* The generated code defines this, to fill the slots of `judge_form` and call it. */
#define JUDGE_FORMS static void judge_call(void)
JUDGE_FORMS;

static void *judge_keep(void *block) {
    if ((judge_block_count & (judge_block_count - 1)) == 0) {
        judge_blocks = (void **)judge_realloc(judge_blocks, (2 * judge_block_count + 1) * sizeof block);
    }
    return judge_blocks[judge_block_count++] = block;
}

/* The size of each item of an array at this depth. */
static judge_size judge_step(const judge_slot *slot, int depth) {
    if (depth == 1) return slot->element.size;
    return slot->width ? slot->width * slot->element.size : sizeof(void *);
}

static char *judge_allocate(const judge_slot *slot, int depth, long count) {
    if (depth == 1 && slot->element.kind == JUDGE_OBJECT) return (char *)judge_keep(slot->element.make(count));
    return (char *)judge_keep(judge_calloc(count, judge_step(slot, depth)));
}

static long judge_length_of(const char *word) {
    return *word == 's' ? judge_string_length(word) : judge_is_sequence(word) ? judge_count(word) : 0;
}

/* Reads an array into `block`, or into a new one with room for `least` items at least. */
static int judge_read_array(judge_slot *slot, int depth, long least, char **block) {
    const char *word = judge_word();
    long length = judge_length_of(word), index;
    int is_text = depth == 1 && slot->element.size == 1 && slot->element.kind != JUDGE_BOOLEAN;
    int is_outermost = depth == slot->depth;
    /* A string has room to grow. An array has none, so that a sanitizer sees a step past its end. */
    long room = !is_text ? length : is_outermost ? 2 * length + 256 : length + 1;
    if (*word == 'n') return !*block;
    if (*word == 's' ? !is_text : !judge_is_sequence(word)) return 0;
    if (*block && length > slot->width) return 0;
    if (slot->width == JUDGE_ANY_WIDTH) slot->width = length && judge_length_of(judge_next) ? judge_length_of(judge_next) : 1;
    if (!*block) *block = judge_allocate(slot, depth, room > least ? room : least);
    if (is_outermost) {
        slot->rows = length;
        slot->columns = (long *)judge_keep(judge_calloc(depth > 1 ? length : 0, sizeof(long)));
    }
    for (index = 0; index < length; index++) {
        char *item = *block + index * judge_step(slot, depth);
        if (is_outermost && depth > 1) slot->columns[index] = judge_length_of(judge_next);
        if (*word == 's') *item = judge_string_byte(word, index);
        else if (depth == 1 ? !judge_read_one(slot->element, item)
                            : !judge_read_array(slot, depth - 1, 0, slot->width ? &item : (char **)item)) return 0;
    }
    return 1;
}

static judge_slot *judge_new_slot(judge_element element, int depth, long width, const void *data) {
    judge_slot *slot = &judge_slots[judge_taken++];
    slot->element = element;
    slot->depth = depth;
    slot->width = width;
    slot->data = (void *)data;
    slot->rows = slot->is_bounded = 0;
    return slot;
}

/* Fills the slot of the next parameter. `least` is the bound that its declaration gives. */
static void judge_take(judge_element element, int depth, long width, long least) {
    judge_slot *slot;
    char *block = 0;
    int fits = 1;
    if (judge_misfit) return;
    slot = judge_new_slot(element, depth, width, 0);
    if (*judge_next == 'z' || *judge_next == 'u') {
        const char *word = judge_word();
        judge_size byte;
        slot->rows = judge_count(word) > least ? judge_count(word) : least;
        slot->is_bounded = 1;
        block = judge_allocate(slot, depth ? depth : 1, slot->rows);
        if (*word == 'u' && element.kind != JUDGE_OBJECT) {
            for (byte = 0; byte < slot->rows * element.size; byte++) block[byte] = (char)JUDGE_UNWRITTEN;
        }
    } else if (depth == 0) {
        block = judge_allocate(slot, 1, 1);
        fits = block && judge_read_one(element, block);
    } else {
        fits = judge_read_array(slot, depth, least, &block);
    }
    slot->data = block;
    if (!fits) judge_misfit = judge_taken;
}

static int judge_begin(void) {
    if (judge_misfit) return 0;
    judge_printf("\n[%s] call\n", judge_mark);
    return 1;
}

/* The integer at `index` of the innermost array that a slot's first pointers lead to. */
static long judge_integer(const judge_slot *slot, long index) {
    const char *data = (const char *)slot->data;
    int depth;
    for (depth = slot->depth; data && depth > 1; depth--) data = *(const char *const *)data;
    if (!data || slot->element.kind > JUDGE_UNSIGNED) return 0;
    return (long)judge_load(slot->element, data + index * slot->element.size);
}

/* How many items the array in row `row` has, by one word of a shape. */
static long judge_measure(const judge_slot *slot, const char *rule, const char *data, int depth, long row) {
    long count = 0, byte;
    switch (*rule) {
    case 'k': return judge_count(rule);
    case 'p': return judge_integer(&judge_slots[judge_count(rule)], 0);
    case 'q': return judge_integer(&judge_slots[judge_count(rule)], row);
    case 'o': return depth == slot->depth ? slot->rows : slot->columns[row];
    case 'c':
        while (data && (!slot->width || count < slot->width) && data[count]) count++;
        return count;
    default:
        byte = slot->rows * slot->element.size;
        while (byte > 0 && data[byte - 1] == (char)JUDGE_UNWRITTEN) byte--;
        return (byte + slot->element.size - 1) / slot->element.size;
    }
}

static void judge_write_array(const judge_slot *slot, const char **shape, const char *data, int depth, long row) {
    long count = judge_measure(slot, *shape, data, depth, row), index;
    if (!data && (count > 0 || **shape == 'c')) {
        judge_printf("null");
    } else if (count < 0 || (slot->is_bounded && depth == slot->depth && count > slot->rows)) {
        judge_printf("<an array of length %ld>", count);
    } else if (**shape == 'c') {
        judge_write_string(data, count);
    } else {
        judge_putchar('[');
        for (index = 0; index < count; index++) {
            const char *item = data + index * judge_step(slot, depth);
            if (depth == 1) judge_write_one(slot->element, item);
            else judge_write_array(slot, shape + 1, slot->width ? item : *(const char *const *)item, depth - 1, index);
            judge_putchar(',');
        }
        judge_putchar(']');
    }
}

/* Writes the slots that the request asks for, each with a word of its shape for each pointer. */
static void judge_finish(void) {
    long left = judge_count(judge_word());
    judge_printf("\n[%s] slots [%ld,", judge_mark, judge_form);
    for (; left > 0; left--) {
        const judge_slot *slot = &judge_slots[judge_count(judge_word())];
        const char *shape[4];
        int depth;
        for (depth = 0; depth < slot->depth; depth++) shape[depth] = judge_word();
        if (depth == 0) judge_write_one(slot->element, slot->data);
        else judge_write_array(slot, shape, (const char *)slot->data, depth, 0);
        judge_putchar(',');
    }
    judge_printf("]\n");
    judge_fflush(0);
}

#define JUDGE_TAKE(type, depth, width, least) judge_take(JUDGE_ELEMENT(type), depth, width, least)
#define JUDGE_AT(index) judge_slots[index].data
#define JUDGE_CALL(call) \
    if (judge_begin()) call, judge_finish()
/* `element` is the result behind as many stars as it has pointers. */
#define JUDGE_CALL_FOR(call, depth, element, data)                           \
    if (judge_begin()) {                                                     \
        __typeof__(call) judge_result = call;                                \
        judge_new_slot(JUDGE_ELEMENT(__typeof__(element)), depth, 0, data);  \
        judge_finish();                                                      \
    }

/* Tries the forms of the request in turn, until one can hold its arguments. */
int main(void) {
    long forms;
    judge_read_input();
    judge_mark = judge_word();
    for (forms = judge_count(judge_word()); forms > 0; forms--) {
        long length;
        char *start;
        judge_form = judge_count(judge_word());
        length = judge_count(judge_word());
        start = judge_next;
        judge_taken = judge_misfit = 0;
        judge_call();
        if (!judge_misfit) return 0;
        judge_next = start + length;
    }
    if (judge_misfit) judge_printf("\n[%s] misfit %ld %d\n", judge_mark, judge_form, judge_misfit - 1);
    else judge_printf("\n[%s] count\n", judge_mark);
    return 0;
}
