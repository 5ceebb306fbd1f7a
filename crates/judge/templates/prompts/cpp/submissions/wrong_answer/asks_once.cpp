#include <iostream>
#include <string>

int main() {
    int rows = 0;
    std::cout << "Rows: ";
    std::cin >> rows;
    for (int row = 1; row <= rows; row++) std::cout << std::string(row, '*') << '\n';
}
