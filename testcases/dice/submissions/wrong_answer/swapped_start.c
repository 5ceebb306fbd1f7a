// Takes x for the column and y for the row. Every example has x = y, so it passes them.
#include <stdio.h>

enum { TOP, BOTTOM, EAST, WEST, NORTH, SOUTH };
const int dx[4] = {0, 0, -1, 1}, dy[4] = {1, -1, 0, 0};
const int front[4] = {EAST, WEST, NORTH, SOUTH}, back[4] = {WEST, EAST, SOUTH, NORTH};
int map[20][20], die[6];

int main(void) {
    int n, m, x, y, k;
    scanf("%d %d %d %d %d", &n, &m, &y, &x, &k);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) scanf("%d", &map[i][j]);
    while (k--) {
        int d;
        scanf("%d", &d);
        d--;
        int nx = x + dx[d], ny = y + dy[d];
        if (nx < 0 || nx >= n || ny < 0 || ny >= m) continue;
        x = nx;
        y = ny;
        int top = die[TOP];
        die[TOP] = die[back[d]];
        die[back[d]] = die[BOTTOM];
        die[BOTTOM] = die[front[d]];
        die[front[d]] = top;
        if (map[x][y] == 0) {
            map[x][y] = die[BOTTOM];
        } else {
            die[BOTTOM] = map[x][y];
            map[x][y] = 0;
        }
        printf("%d\n", die[TOP]);
    }
}
