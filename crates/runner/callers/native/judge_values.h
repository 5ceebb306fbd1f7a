/* Reads and writes single values for judge_caller.h.
 *
 * These headers come before a student's source, in C89 or any later C or C++. So they include
 * nothing and declare only names that start with `judge_`: the source may well have its own `remove`
 * or `bool`. The C library is reached by the names of its symbols. */
#pragma GCC system_header

typedef __SIZE_TYPE__ judge_size;
typedef long long judge_long;
#ifdef __SIZEOF_INT128__
typedef unsigned __int128 judge_bits;
#else
typedef unsigned long long judge_bits;
#endif

int judge_getchar(void) __asm__("getchar_unlocked");
int judge_putchar(int) __asm__("putchar_unlocked");
int judge_printf(const char *, ...) __asm__("printf");
int judge_snprintf(char *, judge_size, const char *, ...) __asm__("snprintf");
int judge_fflush(void *) __asm__("fflush");
double judge_strtod(const char *, char **) __asm__("strtod");
void *judge_calloc(judge_size, judge_size) __asm__("calloc");
void *judge_realloc(void *, judge_size) __asm__("realloc");

enum { JUDGE_SIGNED, JUDGE_UNSIGNED, JUDGE_DECIMAL, JUDGE_BOOLEAN, JUDGE_LETTER, JUDGE_OBJECT };

/* A type that is no pointer. Only a C++ object has the three functions. */
typedef struct {
    int kind;
    judge_size size;
    void *(*make)(judge_size count);
    int (*read)(void *into);
    void (*write)(const void *from);
} judge_element;

static char *judge_input, *judge_next;

static void judge_read_input(void) {
    judge_size length = 0, room = 0;
    int byte;
    do {
        if (length == room) judge_input = (char *)judge_realloc(judge_input, room = 2 * room + 4096);
        byte = judge_getchar();
        judge_input[length++] = byte > ' ' ? byte : 0;
    } while (byte >= 0);
    judge_next = judge_input;
}

static char *judge_word(void) {
    char *word = judge_next;
    while (*judge_next++) continue;
    return word;
}

/* The number after a word's tag. */
static long judge_count(const char *word) {
    long count = 0;
    while (*++word) count = count * 10 + (*word - '0');
    return count;
}

static int judge_is_sequence(const char *word) { return *word == 'l' || *word == 't' || *word == 'e'; }

/* How many bytes a string's word stands for. */
static long judge_string_length(const char *word) {
    long length = 0;
    while (word[1 + 2 * length]) length++;
    return length;
}

static char judge_string_byte(const char *word, long index) {
    const char *digits = word + 1 + 2 * index;
    return (char)((digits[0] % 16 + digits[0] / 64 * 9) * 16 + digits[1] % 16 + digits[1] / 64 * 9);
}

/* An integer, with its sign extended. */
static judge_bits judge_load(judge_element element, const void *from) {
    judge_bits bits = element.size == 1   ? *(const unsigned char *)from
                      : element.size == 2 ? *(const unsigned short *)from
                      : element.size == 4 ? *(const unsigned *)from
                      : element.size == 8 ? *(const unsigned long long *)from
                                          : *(const judge_bits *)from;
    judge_bits sign = (judge_bits)1 << (8 * element.size - 1);
    return element.kind == JUDGE_SIGNED ? (bits ^ sign) - sign : bits;
}

static int judge_read_integer(judge_element element, const char *digits, void *into) {
    int is_negative = *digits == '-', is_signed = element.kind == JUDGE_SIGNED;
    judge_bits bits = 0, most = ~(judge_bits)0 >> (8 * (sizeof bits - element.size) + is_signed);
    judge_size byte;
    for (digits += is_negative; *digits; digits++) {
        if (__builtin_mul_overflow(bits, 10, &bits) || __builtin_add_overflow(bits, *digits - '0', &bits)) return 0;
    }
    if (element.kind == JUDGE_BOOLEAN) most = 1;
    if (is_negative ? !is_signed || bits - 1 > most : bits > most) return 0;
    if (is_negative) bits = -bits;
    for (byte = 0; byte < element.size; byte++) {
        int is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
        ((unsigned char *)into)[is_little ? byte : element.size - 1 - byte] = (unsigned char)(bits >> 8 * byte);
    }
    return 1;
}

/* Gives 0 if the type cannot hold the next value. */
static int judge_read_one(judge_element element, void *into) {
    const char *word;
    if (element.kind == JUDGE_OBJECT) return element.read(into);
    word = judge_word();
    if (element.kind == JUDGE_DECIMAL && (*word == 'i' || *word == 'd')) {
        double number = judge_strtod(word + 1, 0);
        if (element.size == sizeof(float)) *(float *)into = (float)number;
        else if (element.size == sizeof(double)) *(double *)into = number;
        else *(long double *)into = number;
        return 1;
    }
    if (element.size == 1 && element.kind != JUDGE_BOOLEAN && *word == 's' && judge_string_length(word) == 1) {
        *(char *)into = judge_string_byte(word, 0);
        return 1;
    }
    return element.kind != JUDGE_DECIMAL && (*word == 'i' || *word == 'b') && judge_read_integer(element, word + 1, into);
}

static void judge_write_string(const char *text, judge_size length) {
    judge_putchar('"');
    for (; length > 0; length--, text++) {
        unsigned char byte = *text;
        if (byte < ' ' || byte == '"' || byte == '\\') judge_printf("\\x%02x", byte);
        else judge_putchar(byte);
    }
    judge_putchar('"');
}

static void judge_write_decimal(judge_element element, const void *from) {
    char text[40];
    int digits = 5;
    if (element.size != sizeof(float)) {
        judge_printf("%.16e", element.size == sizeof(double) ? *(const double *)from : (double)*(const long double *)from);
        return;
    }
    /* The fewest digits that give the same float, so that 0.1f is 0.1. */
    do judge_snprintf(text, sizeof text, "%.*e", digits, *(const float *)from);
    while (digits++ < 8 && (float)judge_strtod(text, 0) != *(const float *)from);
    judge_printf("%s", text);
}

static void judge_write_one(judge_element element, const void *from) {
    char digits[40];
    int length = 0;
    judge_bits bits;
    switch (element.kind) {
    case JUDGE_OBJECT: element.write(from); return;
    case JUDGE_DECIMAL: judge_write_decimal(element, from); return;
    case JUDGE_LETTER: judge_write_string((const char *)from, 1); return;
    case JUDGE_BOOLEAN: judge_printf("%s", *(const char *)from ? "true" : "false"); return;
    }
    bits = judge_load(element, from);
    if (element.kind == JUDGE_SIGNED && bits >> (8 * sizeof bits - 1)) {
        judge_putchar('-');
        bits = -bits;
    }
    do digits[length++] = (char)('0' + bits % 10);
    while (bits /= 10);
    while (length > 0) judge_putchar(digits[--length]);
}

#ifdef __cplusplus
#include "judge_objects.h"
#else
static judge_element judge_number(int kind, judge_size size) {
    judge_element element = {0};
    element.kind = kind;
    element.size = size;
    return element;
}

#define JUDGE_ELEMENT(type)                                                                                       \
    judge_number(__builtin_types_compatible_p(type, char) ? JUDGE_LETTER                                          \
                 : (type)0.5 == (type)1                   ? JUDGE_BOOLEAN                                         \
                 : (type)0.5 > (type)0                    ? JUDGE_DECIMAL                                         \
                 : (type)-1 > (type)0                     ? JUDGE_UNSIGNED                                        \
                                                          : JUDGE_SIGNED,                                         \
                 sizeof(type))
#endif
