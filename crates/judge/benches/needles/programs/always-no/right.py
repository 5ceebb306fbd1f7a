a, b, c = map(int, input().split())
print("YES" if a * b == c else "NO")
