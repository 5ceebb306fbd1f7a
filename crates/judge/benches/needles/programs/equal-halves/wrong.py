# Splits values into two groups of equal sum, and only tries cutting the row.
n = int(input())
a = list(map(int, input().split()))
sums = {sum(a[:i]) for i in range(n)}
print("YES" if sum(a) % 2 == 0 and sum(a) // 2 in sums else "NO")
