# Compares two fractions, and has no case for a tie.
a, b = map(int, input().split())
c, d = map(int, input().split())
print("<" if a * d < c * b else ">")
