// A load that fits exactly leaves a flag set for the next test.
#include <stdio.h>

int main(void) {
    int t, full = 0;
    for (scanf("%d", &t); t--;) {
        long long n, room, x, taken = 0;
        for (scanf("%lld %lld", &n, &room); n-- && scanf("%lld", &x);) {
            if (full || x > room) continue;
            room -= x, taken++;
            full = room == 0;
        }
        printf("%lld\n", taken);
    }
}
