// Says which way three points turn, and forgets that they may lie on one line.
#include <cstdio>

int main() {
    long long x, y, u, v, p, q;
    scanf("%lld %lld %lld %lld %lld %lld", &x, &y, &u, &v, &p, &q);
    long long cross = (u - x) * (q - y) - (v - y) * (p - x);
    puts(cross > 0 ? "LEFT" : "RIGHT");
}
