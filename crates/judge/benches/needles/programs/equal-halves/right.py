n = int(input())
a = list(map(int, input().split()))
sums = {0}
for x in a:
    sums |= {s + x for s in sums}
print("YES" if sum(a) % 2 == 0 and sum(a) // 2 in sums else "NO")
