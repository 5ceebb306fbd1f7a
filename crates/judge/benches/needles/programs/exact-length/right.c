#include <stdio.h>

int main(void) {
    int n, k;
    scanf("%d %d", &n, &k);
    int pages = (n + k - 1) / k;
    printf("%d\n", pages);
}
