// Rotates the digits as they are printed, so L of 123 is 231 instead of 1230.
#include <stdio.h>
#include <string.h>

int parent[10000], queue[10000];
char command[10000];

void print(int a, int value) {
    if (value == a) return;
    print(a, parent[value]);
    putchar(command[value]);
}

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int a, b;
        scanf("%d %d", &a, &b);
        memset(parent, -1, sizeof parent);
        parent[a] = a;
        int head = 0, tail = 0;
        queue[tail++] = a;
        while (parent[b] < 0) {
            int v = queue[head++];
            int unit = v >= 1000 ? 1000 : v >= 100 ? 100 : v >= 10 ? 10 : 1;
            int next[4] = {v * 2 % 10000, v == 0 ? 9999 : v - 1, v % unit * 10 + v / unit, v % 10 * unit + v / 10};
            for (int i = 0; i < 4; i++) {
                if (parent[next[i]] >= 0) continue;
                parent[next[i]] = v;
                command[next[i]] = "DSLR"[i];
                queue[tail++] = next[i];
            }
        }
        print(a, b);
        putchar('\n');
    }
}
