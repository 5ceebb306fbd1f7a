kept = pending = 0
for _ in range(int(input())):
    word = input()
    if word == "commit":
        kept, pending = kept + pending, 0
    elif word == "rollback":
        pending = 0
    else:
        pending += 1
print(kept)
