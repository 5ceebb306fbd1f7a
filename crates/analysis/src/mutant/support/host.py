"""Runs the source that is given as the argument, so that one warm host serves every mutant."""

import sys

try:
    judge_mutant = compile(sys.argv.pop(), "mutant.py", "exec")
except SyntaxError:
    sys.exit("judge: this mutant does not compile")
exec(judge_mutant, globals())  # noqa: S102
