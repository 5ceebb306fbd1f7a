#include <cstdio>

const long long MOD = 1e9 + 7;

int main() {
    long long a, b, c;
    scanf("%lld %lld %lld", &a, &b, &c);
    long long ways = (a * b + c) % MOD;
    printf("%lld\n", ways);
}
