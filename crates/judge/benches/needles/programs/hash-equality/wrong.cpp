// Takes equal hashes for equal strings.
#include <iostream>
#include <string>

const long long MOD = 1e9 + 7;

long long hash_of(const std::string &s) {
    long long hash = 0;
    for (char c : s) hash = (hash * 131 + c) % MOD;
    return hash;
}

int main() {
    std::string s, t;
    std::cin >> s >> t;
    std::cout << (hash_of(s) == hash_of(t) ? "same" : "different") << "\n";
}
