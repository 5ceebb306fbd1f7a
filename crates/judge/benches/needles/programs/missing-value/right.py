input()
first, *rest = map(int, input().split())
others = [x for x in rest if x != first]
print(others[-1] if others else "none")
