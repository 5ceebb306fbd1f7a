#include <stdio.h>

#define EMPTY (-1)

int main(void) {
    int table[256], n, count = 0;
    for (int i = 0; i < 256; i++) table[i] = EMPTY;
    scanf("%d", &n);
    for (int x; n-- && scanf("%d", &x) == 1;) {
        int at = x % 256;
        while (table[at] != EMPTY && table[at] != x) at = (at + 1) % 256;
        count += table[at] == EMPTY;
        table[at] = x;
    }
    printf("%d\n", count);
}
