// Plays Nim, and sees a lost position only in two equal piles.
#include <cstdio>

int main() {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    puts(a == b && c == 0 ? "Second" : "First");
}
