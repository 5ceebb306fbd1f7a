#include <stdio.h>

int main(void) {
    long long account;
    scanf("%lld", &account);
    if (account % 9973 != 1) return puts("invalid") < 0;
    long long branch = account / 10000000;
    puts(branch >= 47113 ? "north" : "south");
}
