x, y = map(int, input().split())
r, s = map(int, input().split())
print("meet" if x * x + y * y <= (r + s) ** 2 else "apart")
