// Builds the nearest channels digit by digit: a prefix of N, any digit, then one digit repeated.
#include <cstdio>
#include <cstdlib>

int n, best;

void consider(int channel) {
    int presses = abs(channel - n) + 1;
    for (; channel >= 10; channel /= 10) presses++;
    if (presses < best) best = presses;
}

int pad(int prefix, int digit, int count) {
    while (count-- > 0) prefix = prefix * 10 + digit;
    return prefix;
}

int main() {
    int m;
    bool broken[10] = {};
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int digit;
        scanf("%d", &digit);
        broken[digit] = true;
    }
    best = abs(n - 100);
    if (m < 10) {
        int low = 0, high = 9;
        while (broken[low]) low++;
        while (broken[high]) high--;
        char text[12];
        int length = sprintf(text, "%d", n);
        if (length > 1) consider(pad(0, high, length - 1));
        for (int d = 0; d < 10; d++)
            if (!broken[d]) consider(pad(d, low, length));
        int prefix = 0;
        for (int i = 0; i < length; i++) {
            for (int d = 0; d < 10; d++) {
                if (broken[d]) continue;
                consider(pad(prefix * 10 + d, low, length - i - 1));
                consider(pad(prefix * 10 + d, high, length - i - 1));
            }
            if (broken[text[i] - '0']) break;
            prefix = prefix * 10 + text[i] - '0';
        }
    }
    printf("%d\n", best);
}
