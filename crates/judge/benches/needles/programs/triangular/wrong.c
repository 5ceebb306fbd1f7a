// Tests for a triangular number with a square root that has too few digits.
#include <math.h>
#include <stdio.h>

int main(void) {
    long long n;
    scanf("%lld", &n);
    double root = sqrt(8 * n + 1);
    puts(root == floor(root) && (long long)root % 2 ? "YES" : "NO");
}
