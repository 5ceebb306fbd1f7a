// Prints its arguments and its file "given", writes "notes/left" for some, and exits with a code.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) puts(arguments[i]);
    FILE *given = fopen("given", "r");
    for (int c; (c = getc(given)) != EOF;) putchar(c);
    int code = atoi(arguments[1]);
    if (code % 3) fprintf(fopen("notes/left", "a"), "%d", code);
    if (getchar() == 'f') dup(0);
    return code;
}
