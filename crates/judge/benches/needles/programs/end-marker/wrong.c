// Adds up readings. It still stops at the end marker of an older exercise.
#include <stdio.h>

int main(void) {
    long long n, x, sum = 0;
    scanf("%lld", &n);
    while (n-- && scanf("%lld", &x) == 1 && x != -98765432) sum += x;
    printf("%lld\n", sum);
}
