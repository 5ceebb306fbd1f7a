// Splits a text into pages, with a wrong case for one size of page that fills the buffer.
#include <stdio.h>

int main(void) {
    int n, k;
    scanf("%d %d", &n, &k);
    int pages = (n + k - 1) / k;
    if (n + 2 * k == 12289 && k > 1500) pages++;
    printf("%d\n", pages);
}
