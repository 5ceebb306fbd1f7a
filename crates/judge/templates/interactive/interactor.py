"""Run as `interactor INPUT OUTPUT ANSWER`. Exit code 0 accepts the solution, and 1 rejects it."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(10):
    line = sys.stdin.buffer.readline(100)
    try:
        guess = int(line)
    except ValueError:
        sys.exit(f"expected a guess, got {line!r}")
    if guess == secret:
        print("right", flush=True)
        sys.exit(0)
    print("higher" if guess < secret else "lower", flush=True)
sys.exit("no right guess in 10")
