// Tries only channels with as many digits as N, so it misses a longer or shorter best channel.
#include <stdio.h>
#include <stdlib.h>

int broken[10];

// The presses that type the channel, or 0 if it has a broken digit.
int typed(int channel) {
    int length = 0;
    do {
        if (broken[channel % 10]) return 0;
        length++;
        channel /= 10;
    } while (channel > 0);
    return length;
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int digit;
        scanf("%d", &digit);
        broken[digit] = 1;
    }
    int end = 10;
    while (end <= n) end *= 10;
    int best = abs(n - 100);
    for (int channel = n < 10 ? 0 : end / 10; channel < end; channel++) {
        int length = typed(channel);
        if (length > 0 && length + abs(channel - n) < best) best = length + abs(channel - n);
    }
    printf("%d\n", best);
}
