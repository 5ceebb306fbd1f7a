import sys

if len(sys.argv) != 3:
    print("Usage: find TEXT FILE", file=sys.stderr)
    sys.exit(2)
with open(sys.argv[2]) as file:
    for line in file:
        if sys.argv[1] in line:
            print(line, end="")
