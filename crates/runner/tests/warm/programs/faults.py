# Misbehaves as its input says, or else echoes it. The word "thread" rules out a reset.
import os, sys, threading, time
word = input()
def descend():
    descend()
if word == "thread": threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
if word == "crash": descend()
if word == "abort": raise ValueError
if word == "exit": sys.exit(3)
while word == "spin": pass
if word == "sleep": time.sleep(60)
if word == "flood": print("twenty bytes of text\n" * 1000000)
if word == "memory": kept = [b"x" * (1 << 20) + bytes(1) for _ in range(400)]
if word == "fork":
    try:
        if not os.fork(): os._exit(0)
        os.wait()
    except OSError:
        print("refused")
print(word)
