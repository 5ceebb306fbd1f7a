#include <bits/stdc++.h>
using namespace std;
#define my_rep(my_i, my_n) for (int my_i = 0; my_i < (my_n); my_i++)
typedef long long my_wide;
const int my_spare = 1000000007; // dead

struct my_tree {
    vector<my_wide> my_cells;
    int my_junk; // dead
    explicit my_tree(int my_size) : my_cells(my_size + 1) {}
    void my_raise(int my_at, my_wide my_by) {
        for (++my_at; my_at < (int)my_cells.size(); my_at += my_at & -my_at) my_cells[my_at] += my_by;
    }
    void my_forget() { my_cells.clear(); } // dead
    my_wide my_below(int my_at) const {
        my_wide my_sum = 0;
        for (; my_at > 0; my_at &= my_at - 1) my_sum += my_cells[my_at];
        return my_sum;
    }
};

template <class my_t> my_t my_unused(my_t my_z) { return my_z * my_z; } // dead

vector<int> my_ranks(const vector<int> &my_values) {
    auto my_sorted = my_values;
    sort(my_sorted.begin(), my_sorted.end());
    vector<int> my_result;
    if (false) { cerr << my_result.size(); } // dead
    for (int my_value : my_values) {
        auto my_place = lower_bound(my_sorted.begin(), my_sorted.end(), my_value);
        my_result.push_back(my_place - my_sorted.begin());
    }
    return my_result;
}

int main() {
    int my_count;
    cin >> my_count;
    vector<int> my_values(my_count);
    string my_idle = "x"; // dead
    my_rep(my_i, my_count) cin >> my_values[my_i];
    my_tree my_seen(my_count);
    my_wide my_total = 0;
    for (int my_rank : my_ranks(my_values)) {
        my_total += my_seen.my_below(my_count) - my_seen.my_below(my_rank + 1);
        my_seen.my_raise(my_rank, 1);
    }
    cout << my_total << endl;
}

