// Solves `remote` by walking outward from N. With SKIP_ZERO it never types channel 0, which is wrong.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int n, m, digit, broken[10] = {0};
    scanf("%d %d", &n, &m);
    while (m-- > 0 && scanf("%d", &digit) == 1) broken[digit] = 1;
    int best = abs(n - 100);
    for (int distance = 0; distance < best; distance++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            int channel = n + sign * distance, presses = distance;
            if (channel < SKIP_ZERO) continue;
            do presses++;
            while (!broken[channel % 10] && (channel /= 10) > 0);
            if (channel == 0 && (n + sign * distance > 0 || !broken[0]) && presses < best) best = presses;
        }
    }
    printf("%d\n", best);
}
