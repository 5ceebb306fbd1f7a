#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "Usage: find TEXT FILE\n";
        return 2;
    }
    std::ifstream file(argv[2]);
    for (std::string line; std::getline(file, line);) {
        if (line.find(argv[1]) != std::string::npos) std::cout << line << '\n';
    }
}
