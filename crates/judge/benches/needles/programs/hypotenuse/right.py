a, b, c = sorted(map(int, input().split()))
print("right" if a * a + b * b == c * c else "other")
