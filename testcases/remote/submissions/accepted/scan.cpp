// Tries every channel below a million.
#include <cstdio>
#include <cstdlib>

bool broken[10];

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

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int digit;
        scanf("%d", &digit);
        broken[digit] = true;
    }
    int best = abs(n - 100);
    for (int channel = 0; channel < 1000000; channel++) {
        int length = typed(channel);
        if (length > 0 && length + abs(channel - n) < best) best = length + abs(channel - n);
    }
    printf("%d\n", best);
}
