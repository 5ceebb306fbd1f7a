#include <cstdio>

int main() {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    puts((a ^ b ^ c) == 0 ? "Second" : "First");
}
