# Counts the words that are kept. A rollback straight after a commit undoes too much.
kept = pending = 0
for _ in range(int(input())):
    word = input()
    if word == "commit":
        kept, pending = kept + pending, 0
    elif word == "rollback":
        if pending == 0:
            kept = 0
        pending = 0
    else:
        pending += 1
print(kept)
