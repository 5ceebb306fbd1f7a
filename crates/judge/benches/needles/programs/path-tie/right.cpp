#include <cstdio>

int main() {
    int n, m;
    long long w[9][9] = {}, distance[9], ways[9] = {0, 1};
    bool done[9] = {};
    scanf("%d %d", &n, &m);
    for (int u, v; m-- && scanf("%d %d", &u, &v); w[v][u] = w[u][v]) scanf("%lld", &w[u][v]);
    for (int v = 1; v <= n; v++) distance[v] = v == 1 ? 0 : 1e18;
    for (int round = 0; round < n; round++) {
        int u = 0;
        for (int v = 1; v <= n; v++)
            if (!done[v] && (!u || distance[v] < distance[u])) u = v;
        done[u] = true;
        for (int v = 1; v <= n; v++) {
            if (!w[u][v]) continue;
            if (distance[u] + w[u][v] < distance[v]) distance[v] = distance[u] + w[u][v], ways[v] = ways[u];
            else if (distance[u] + w[u][v] == distance[v]) ways[v] += ways[u];
        }
    }
    printf("%lld\n", ways[n]);
}
