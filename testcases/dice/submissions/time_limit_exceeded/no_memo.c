// Right but slow: works each face and cell out from the moves before it, and remembers nothing.
#include <stdio.h>

enum { TOP, BOTTOM, EAST, WEST, NORTH, SOUTH };
const int dx[4] = {0, 0, -1, 1}, dy[4] = {1, -1, 0, 0};
// Where each face was before a roll in each direction.
const int source[4][6] = {
    {WEST, EAST, TOP, BOTTOM, NORTH, SOUTH},
    {EAST, WEST, BOTTOM, TOP, NORTH, SOUTH},
    {SOUTH, NORTH, EAST, WEST, TOP, BOTTOM},
    {NORTH, SOUTH, EAST, WEST, BOTTOM, TOP},
};
int map[400], direction[1001], position[1001];

int cell(int roll, int at);

int face(int roll, int side) {
    if (roll == 0) return 0;
    int carried = face(roll - 1, source[direction[roll]][side]);
    if (side != BOTTOM) return carried;
    int under = cell(roll - 1, position[roll]);
    return under ? under : carried;
}

int cell(int roll, int at) {
    if (roll == 0) return map[at];
    if (position[roll] != at) return cell(roll - 1, at);
    return cell(roll - 1, at) ? 0 : face(roll, BOTTOM);
}

int main(void) {
    int n, m, x, y, k, rolls = 0;
    scanf("%d %d %d %d %d", &n, &m, &x, &y, &k);
    for (int i = 0; i < n * m; i++) scanf("%d", &map[i]);
    while (k--) {
        int d;
        scanf("%d", &d);
        d--;
        if (x + dx[d] < 0 || x + dx[d] >= n || y + dy[d] < 0 || y + dy[d] >= m) continue;
        x += dx[d];
        y += dy[d];
        direction[++rolls] = d;
        position[rolls] = x * m + y;
        printf("%d\n", face(rolls, TOP));
    }
}
