// Rounds an index before it compares it with a limit.
#include <stdio.h>

int main(void) {
    double weight, height;
    scanf("%lf %lf", &weight, &height);
    double index = weight / (height * height);
    puts(index >= 27.3137 - 1e-7 ? "over" : "under");
}
