#include <iostream>
#include <set>
#include <string>

int main() {
    std::set<std::string> keywords = {"break", "const", "double", "return", "struct", "volatile", "while"};
    std::string s;
    std::cin >> s;
    std::cout << (keywords.count(s) ? "keyword" : "name") << "\n";
}
