// Finds a word in a grid, and does not look upward.
#include <iostream>
#include <string>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::string> g(n);
    for (auto &row : g) std::cin >> row;
    const std::string word = "treasure";
    const int down[] = {0, 0, 1, -1}, across[] = {1, -1, 0, 0};
    bool found = false;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            for (int d = 0; d < 3; d++) {
                int k = 0, y = i, x = j;
                while (k < 8 && y >= 0 && y < n && x >= 0 && x < m && g[y][x] == word[k])
                    k++, y += down[d], x += across[d];
                found |= k == 8;
            }
    std::cout << (found ? "YES" : "NO") << "\n";
}
