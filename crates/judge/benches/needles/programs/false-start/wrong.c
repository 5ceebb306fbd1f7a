// Looks for a word, and after a mismatch forgets that the match may have begun again.
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *word = "nanometre";
    char s[70];
    scanf("%s", s);
    int matched = 0;
    for (int i = 0; s[i] && word[matched]; i++)
        matched = s[i] == word[matched] ? matched + 1 : s[i] == word[0];
    puts(word[matched] ? "NO" : "YES");
}
