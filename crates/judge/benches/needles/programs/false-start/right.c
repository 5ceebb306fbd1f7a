#include <stdio.h>
#include <string.h>

int main(void) {
    const char *word = "nanometre";
    char s[70];
    scanf("%s", s);
    puts(strstr(s, word) ? "YES" : "NO");
}
