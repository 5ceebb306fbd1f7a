#include <stdio.h>

int main(void) {
    long long income, relief;
    scanf("%lld %lld", &income, &relief);
    long long taxable = income - relief;
    printf("%d\n", taxable <= 855283717 ? 18 : 32);
}
