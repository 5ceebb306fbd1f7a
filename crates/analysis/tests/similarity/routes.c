#include <stdio.h>
#include <stdlib.h> // dead
#define my_limit 500
#define my_spare(my_z) ((my_z) * 3) // dead
struct my_edge { int my_to, my_cost; };
struct my_edge my_edges[my_limit][my_limit];
int my_degree[my_limit], my_best[my_limit], my_done[my_limit];
int my_nearest(int my_count); // dead

void my_link(int my_from, int my_target, int my_price) {
    struct my_edge *my_slot = &my_edges[my_from][my_degree[my_from]++];
    int my_junk = my_from * 7; // dead
    my_slot->my_to = my_target;
    my_junk += my_price; // dead
    my_slot->my_cost = my_price;
}

int my_unused(int my_z) { printf("%d", my_z); return my_unused(my_z - 1); } // dead

int my_nearest(int my_count) {
    int my_found = -1;
    for (int my_i = 0; my_i < my_count; my_i++) {
        if (0) { puts("never"); } // dead
        if (!my_done[my_i] && (my_found < 0 || my_best[my_i] < my_best[my_found])) my_found = my_i;
    }
    return my_found;
    puts("after"); // dead
}

int main(void) {
    int my_count, my_roads, my_a, my_b, my_c;
    scanf("%d %d", &my_count, &my_roads);
    while (my_roads-- && scanf("%d %d %d", &my_a, &my_b, &my_c) == 3) my_link(my_a, my_b, my_c);
    for (int my_i = 1; my_i < my_count; my_i++) my_best[my_i] = 1 << 29;
    int my_idle = 0; for (int my_k = 0; my_k < 9; my_k++) { if (my_idle > 3) my_idle -= my_k; } // dead
    while ((my_a = my_nearest(my_count)) >= 0) {
        my_done[my_a] = 1;
        ; // dead
        for (my_b = 0; my_b < my_degree[my_a]; my_b++) {
            struct my_edge my_next = my_edges[my_a][my_b];
            my_c = my_best[my_a] + my_next.my_cost;
            if (my_c < my_best[my_next.my_to]) my_best[my_next.my_to] = my_c;
        }
    }
    printf("%d\n", my_best[my_count - 1]);
    return 0;
}

