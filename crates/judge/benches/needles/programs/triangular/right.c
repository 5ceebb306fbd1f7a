#include <math.h>
#include <stdio.h>

int main(void) {
    long long n;
    scanf("%lld", &n);
    long long k = sqrtl(2.0L * n);
    puts(k * (k + 1) / 2 == n ? "YES" : "NO");
}
