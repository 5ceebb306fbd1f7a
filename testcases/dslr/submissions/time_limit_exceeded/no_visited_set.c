// Keeps no visited set, so it tries all 4^k strings of each length k.
#include <stdio.h>

char route[32];

int search(int v, int b, int depth, int length) {
    if (depth == length) return v == b;
    int next[4] = {v * 2 % 10000, v == 0 ? 9999 : v - 1, v % 1000 * 10 + v / 1000, v % 10 * 1000 + v / 10};
    for (int i = 0; i < 4; i++) {
        route[depth] = "DSLR"[i];
        if (search(next[i], b, depth + 1, length)) return 1;
    }
    return 0;
}

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int a, b, length = 1;
        scanf("%d %d", &a, &b);
        while (!search(a, b, 0, length)) length++;
        printf("%.*s\n", length, route);
    }
}
