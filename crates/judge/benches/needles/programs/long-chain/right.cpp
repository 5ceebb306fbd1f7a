#include <cstdio>

struct Run {
    unsigned length;
};

int main() {
    int n, k, last = 0, best = 0;
    Run run = {0};
    scanf("%d %d", &n, &k);
    for (int i = 0, x; i < n && scanf("%d", &x) == 1; i++, last = x) {
        run.length = i > 0 && x - last == k ? run.length + 1 : 1;
        if ((int)run.length > best) best = run.length;
    }
    printf("%d\n", best);
}
