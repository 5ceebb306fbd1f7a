// Copies a whole route, with room for the longest imaginable one, into every entry of the queue.
#include <stdio.h>
#include <string.h>

struct state {
    int value, length;
    char route[10000];
} queue[10000];
char visited[10000];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int a, b;
        scanf("%d %d", &a, &b);
        memset(visited, 0, sizeof visited);
        visited[a] = 1;
        queue[0].value = a;
        int head = 0, tail = 1;
        for (; queue[head].value != b; head++) {
            int v = queue[head].value;
            int next[4] = {v * 2 % 10000, v == 0 ? 9999 : v - 1, v % 1000 * 10 + v / 1000, v % 10 * 1000 + v / 10};
            for (int i = 0; i < 4; i++) {
                if (visited[next[i]]) continue;
                visited[next[i]] = 1;
                struct state *added = &queue[tail++];
                *added = queue[head];
                added->value = next[i];
                added->route[added->length++] = "DSLR"[i];
            }
        }
        puts(queue[head].route);
    }
}
