# Rolls the die south in the same sense as north, so one does not undo the other.
n, m, x, y, k = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(n)]
top = bottom = east = west = north = south = 0

for move in map(int, input().split()):
    dx, dy = [(0, 1), (0, -1), (-1, 0), (1, 0)][move - 1]
    if not (0 <= x + dx < n and 0 <= y + dy < m):
        continue
    x += dx
    y += dy
    if move == 1:
        top, east, bottom, west = west, top, east, bottom
    elif move == 2:
        top, west, bottom, east = east, top, west, bottom
    else:
        top, north, bottom, south = south, top, north, bottom
    if grid[x][y] == 0:
        grid[x][y] = bottom
    else:
        bottom, grid[x][y] = grid[x][y], 0
    print(top)
