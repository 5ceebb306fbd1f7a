# Tests for a right angle, and takes the last side for the longest.
a, b, c = map(int, input().split())
print("right" if a * a + b * b == c * c else "other")
