// A random input of dice, for the tools that need a generator.
#include <cstdio>
#include <random>
int main() {
    std::mt19937 random(std::random_device{}());
    auto below = [&](int end) { return int(random() % end); };
    int rows = 1 + below(20), columns = 1 + below(20), x = below(rows), y = below(columns);
    int moves = 1 + below(1000);
    printf("%d %d %d %d %d\n", rows, columns, x, y, moves);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            printf("%d%c", row == x && column == y ? 0 : below(10), column + 1 < columns ? ' ' : '\n');
    for (int i = 0; i < moves; i++) printf("%d%c", 1 + below(4), i + 1 < moves ? ' ' : '\n');
}
