#include <algorithm>
#include <iostream>
int main() {
    int n;
    std::cin >> n;
    long long best = -2e18, ending = 0;
    for (long long a; n-- && std::cin >> a;) {
        ending = std::max(ending + a, a);
        best = std::max(best, ending);
    }
    std::cout << best << '\n';
}
