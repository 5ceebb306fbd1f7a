// A random input of remote, for the tools that need a generator.
#include <algorithm>
#include <cstdio>
#include <random>
int main() {
    std::mt19937 random(std::random_device{}());
    int digits[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, broken = random() % 11;
    std::shuffle(digits, digits + 10, random);
    printf("%d\n%d\n", int(random() % 500001), broken);
    for (int i = 0; i < broken; i++) printf("%d%c", digits[i], i + 1 < broken ? ' ' : '\n');
}
