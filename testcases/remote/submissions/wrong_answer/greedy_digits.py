# Picks the nearest working digit in each place, without regard to the places before it.
text = input().strip()
n = int(text)
m = int(input())
broken = input().split() if m > 0 else []
working = [d for d in range(10) if str(d) not in broken]

best = abs(n - 100)
if working:
    channel = 0
    for wanted in map(int, text):
        channel = channel * 10 + min(working, key=lambda d: abs(d - wanted))
    best = min(best, len(str(channel)) + abs(channel - n))
print(best)
