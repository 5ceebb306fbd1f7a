#include <stdio.h>

int main(void) {
    int n, first;
    scanf("%d %d", &n, &first);
    printf("%d\n", first);
}
