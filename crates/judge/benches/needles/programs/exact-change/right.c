#include <stdio.h>

int main(void) {
    long long x, y, money;
    scanf("%lld %lld %lld", &x, &y, &money);
    puts(1999 * x + 3511 * y <= money ? "enough" : "short");
}
