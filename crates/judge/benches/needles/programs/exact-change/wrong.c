// Money that is exactly enough for x and y tickets is said to be too little.
#include <stdio.h>

int main(void) {
    long long x, y, money;
    scanf("%lld %lld %lld", &x, &y, &money);
    puts(1999 * x + 3511 * y < money ? "enough" : "short");
}
