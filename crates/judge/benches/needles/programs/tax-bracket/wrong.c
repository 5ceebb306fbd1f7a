// An income that is exactly at the top of a bracket gets the higher rate.
#include <stdio.h>

int main(void) {
    long long income, relief;
    scanf("%lld %lld", &income, &relief);
    long long taxable = income - relief;
    printf("%d\n", taxable < 855283717 ? 18 : 32);
}
