#include <iostream>
#include <string>

int main() {
    std::string s, t;
    std::cin >> s >> t;
    std::cout << (s == t ? "same" : "different") << "\n";
}
