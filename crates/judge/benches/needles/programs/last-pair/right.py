n, k = map(int, input().split())
a = list(map(int, input().split()))
seen: set[int] = set()
found = False
for i in range(n):
    found = found or k - a[i] in seen
    seen.add(a[i])
print("YES" if found else "NO")
