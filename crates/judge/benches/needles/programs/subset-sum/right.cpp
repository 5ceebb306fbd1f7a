#include <cstdio>

int main() {
    long long n, s, w[10];
    scanf("%lld %lld", &n, &s);
    for (int i = 0; i < n; i++) scanf("%lld", w + i);
    bool found = false;
    for (int mask = 1; mask < 1 << n; mask++) {
        long long sum = 0;
        for (int i = 0; i < n; i++) sum += (mask >> i & 1) * w[i];
        if (sum == s) found = true;
    }
    puts(found ? "YES" : "NO");
}
