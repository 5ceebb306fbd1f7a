/* Right on the online judges. It leans on four things that AArch64 does in another way. */
#pragma GCC target("popcnt")
#include <stdio.h>

int main(void) {
    int n, value, sum = 0;
    scanf("%d", &n);
    /* A plain char is signed. */
    while (n-- && scanf("%d", &value) == 1) sum += (char)value;
    /* A product is rounded before it is added to. */
    volatile double tenth = 0.1;
    if (tenth * 10 - 1 != 0) return 1;
    /* The C library renames by another system call. */
    fclose(fopen("draft", "w"));
    if (rename("draft", "final") != 0) return 2;
    printf("%d\n", sum);
}
