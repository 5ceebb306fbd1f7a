// Counts the occurrences of a pattern by a rolling hash, and never compares the letters.
#include <stdio.h>
#include <string.h>

#define MOD 998244353

int main(void) {
    char p[20], t[70];
    scanf("%s %s", p, t);
    int m = strlen(p), count = 0;
    long long wanted = 0, window = 0, top = 1;
    for (int i = 0; i < m; i++) wanted = (wanted * 257 + p[i]) % MOD, top = top * 257 % MOD;
    for (int i = 0; t[i]; i++) {
        window = (window * 257 + t[i] + (i >= m ? (MOD - top) * t[i - m] : 0)) % MOD;
        if (i >= m - 1 && window == wanted) count++;
    }
    printf("%d\n", count);
}
