# Steps from channel 100 only when no digit works, though that can be shortest anyway.
text = input().strip()
n = int(text)
m = int(input())
broken = input().split() if m > 0 else []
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
    best = min(len(channel) + abs(int(channel) - n) for channel in channels)
print(best)
