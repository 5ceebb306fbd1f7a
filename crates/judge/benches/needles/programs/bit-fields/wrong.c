// Decodes an instruction, and misses one reserved combination of three fields.
#include <stdio.h>

int main(void) {
    unsigned x;
    scanf("%u", &x);
    unsigned code = x & 0x7f, form = x >> 7 & 0x3ff, width = x >> 17 & 0x3fff;
    const char *name = code == 0x33 ? "arithmetic" : "other";
    puts(name);
}
