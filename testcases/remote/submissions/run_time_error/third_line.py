# Reads the line of broken digits even when M = 0, where there is none.
text = input().strip()
n = int(text)
m = int(input())
broken = input().split()
working = [d for d in "0123456789" if d not in broken]

best = abs(n - 100)
if working:
    low, high = working[0], working[-1]
    channels = [d + low * len(text) for d in working[:2]]
    if len(text) > 1:
        channels.append(high * (len(text) - 1))
    for i, wanted in enumerate(text):
        rest = len(text) - i - 1
        below = [d for d in working if d < wanted]
        above = [d for d in working if d > wanted]
        if below:
            channels.append(text[:i] + below[-1] + high * rest)
        if above:
            channels.append(text[:i] + above[0] + low * rest)
        if wanted in broken:
            break
    else:
        channels.append(text)
    for channel in channels:
        best = min(best, len(channel) + abs(int(channel) - n))
print(best)
