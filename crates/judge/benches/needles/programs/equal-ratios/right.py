a, b = map(int, input().split())
c, d = map(int, input().split())
print("<" if a * d < c * b else "=" if a * d == c * b else ">")
