// Never marks A as visited, so a command that leads back to A overwrites its empty route.
#include <cstdio>
#include <cstring>

bool visited[10000];
int queue[10001];
long long route[10000];

void print(long long commands) {
    if (commands == 1) return;
    print(commands / 4);
    putchar("DSLR"[commands % 4]);
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int a, b;
        scanf("%d %d", &a, &b);
        memset(visited, 0, sizeof visited);
        route[a] = 1;
        int head = 0, tail = 0;
        queue[tail++] = a;
        while (!visited[b]) {
            int v = queue[head++];
            int next[4] = {v * 2 % 10000, v == 0 ? 9999 : v - 1, v % 1000 * 10 + v / 1000, v % 10 * 1000 + v / 10};
            for (int i = 0; i < 4; i++) {
                if (visited[next[i]]) continue;
                visited[next[i]] = true;
                route[next[i]] = route[v] * 4 + i;
                queue[tail++] = next[i];
            }
        }
        print(route[b]);
        putchar('\n');
    }
}
