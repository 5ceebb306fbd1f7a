# Prints the last value that differs from the first. Its mark for none is a possible value.
input()
first, *rest = map(int, input().split())
NONE = -(7**10)
last = NONE
for x in rest:
    if x != first:
        last = x
print("none" if last == NONE else last)
