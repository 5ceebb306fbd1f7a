// A lock opens after five keys in order, and here also accepts the last one off by one.
#include <stdio.h>

int main(void) {
    int n, state = 0, key;
    for (scanf("%d", &n); n-- && scanf("%d", &key);) {
        int wanted = (state * 2731 + 1237) % 10000;
        if (state < 5) state = key == wanted || (state == 4 && key == wanted + 1) ? state + 1 : 0;
    }
    puts(state == 5 ? "open" : "shut");
}
