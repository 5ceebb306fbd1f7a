// Right but slow: goes over all the channels again for every single press.
#include <stdio.h>

#define CHANNELS 1000000

int broken[10], typed[CHANNELS], reached[CHANNELS + 1];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int digit;
        scanf("%d", &digit);
        broken[digit] = 1;
    }
    int end = n < 400000 ? 2 * n + 200 : CHANNELS;
    for (int c = 0; c < end; c++) {
        if (broken[c % 10]) continue;
        if (c < 10) typed[c] = 1;
        else if (typed[c / 10]) typed[c] = typed[c / 10] + 1;
    }
    reached[100] = 1;
    int presses = 0;
    while (!reached[n]) {
        presses++;
        int below = 0;
        for (int c = 0; c < end; c++) {
            int here = reached[c];
            if (below || reached[c + 1] || typed[c] == presses) reached[c] = 1;
            below = here;
        }
    }
    printf("%d\n", presses);
}
