#include <vector>

int rank(const std::vector<int> &a, int x) {
    int less = 0;
    for (int item : a) less += item < x;
    return less;
}
