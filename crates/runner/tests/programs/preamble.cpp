// Prints what depends on the directives above its includes.
#pragma GCC optimize("Ofast")
#ifdef LOCAL
#pragma GCC optimize("no-fast-math")
#endif
#define NDEBUG
#define BROKEN undeclared
#include <cassert>
#include <cstdio>
#include <utility>
volatile double zero = 0;
int main() {
    assert(false);
    double odd = zero / zero;
    std::printf("%d %d %d\n", __LINE__, odd != odd, __FINITE_MATH_ONLY__);
    std::puts(__FILE__);
#ifdef __FAST_MATH__
    std::puts("fast");
#endif
}
