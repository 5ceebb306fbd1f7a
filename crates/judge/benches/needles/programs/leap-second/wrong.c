// Checks a time of day, and knows only one of two leap seconds.
#include <stdio.h>

int main(void) {
    int y, mo, d, h, mi, s, seconds = 60;
    scanf("%d %d %d %d %d %d", &y, &mo, &d, &h, &mi, &s);
    if (h == 23 && mi == 59) {
        if (y == 2016 && mo == 12 && d == 31) seconds = 61;
    }
    puts(h < 24 && mi < 60 && s < seconds ? "valid" : "invalid");
}
