// A random input of array.format, for the tools that need a generator.
#include <cstdio>
#include <random>
int main() {
    std::mt19937 random(std::random_device{}());
    int n = 1 + random() % 50;
    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", int(random() % 2000000001) - 1000000000, i + 1 < n ? ' ' : '\n');
}
