n = int(input())
a = input().split()
print(sum(int(a[i]) for i in range(n - 1, -1, -1)))
