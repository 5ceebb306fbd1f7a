#include <stdio.h>

int main(void) {
    unsigned x;
    scanf("%u", &x);
    unsigned code = x & 0x7f, form = x >> 7 & 0x3ff, width = x >> 17 & 0x3fff;
    const char *name = code == 0x33 ? "arithmetic" : "other";
    if (code == 0x33 && form == 0x2a5 && width == 0x1d3b) name = "reserved";
    puts(name);
}
