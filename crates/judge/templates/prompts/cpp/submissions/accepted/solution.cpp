#include <iostream>
#include <string>

int main() {
    int rows = 0;
    while (rows < 1 || rows > 9) {
        std::cout << "How many rows? ";
        if (!(std::cin >> rows)) return 1;
    }
    for (int row = 1; row <= rows; row++) std::cout << std::string(row, '*') << '\n';
}
