// Takes a count that is zero modulo 1e9 + 7 for no way at all.
#include <cstdio>

const long long MOD = 1e9 + 7;

int main() {
    long long a, b, c;
    scanf("%lld %lld %lld", &a, &b, &c);
    long long ways = (a * b + c) % MOD;
    if (ways == 0) ways = -1;
    printf("%lld\n", ways);
}
