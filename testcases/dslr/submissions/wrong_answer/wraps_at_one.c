// Its S wraps around one step early: 1 becomes 9999 instead of 0.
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
            int next[4] = {v * 2 % 10000, v <= 1 ? 9999 : v - 1, v % 1000 * 10 + v / 1000, v % 10 * 1000 + v / 10};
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
