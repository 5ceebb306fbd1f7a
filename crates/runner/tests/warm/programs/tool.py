# Prints its arguments and its file "given", writes "notes/left" for some, and exits with a code.
import os, sys
print(*sys.argv[1:], open("given").read(), sep="\n")
code = int(sys.argv[1])
if code % 3:
    print(code, file=open("notes/left", "a"))
if sys.stdin.read() == "f":
    os.umask(0)
sys.exit(code)
