"""How a run differs under PyPy, whose collector is too slow to call after each case.

PyPy finalises nothing at its exit, but flushes every file object, in no set order. A file object
that is collected later closes its descriptor, which by then is another case's. So each one that a
program makes is noted, then flushed and closed when its case ends.
"""

from __future__ import annotations

import builtins
import io
import sys
from os import lseek

from batch import DEMOTE, STDOUT
from execution import Execution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from batch import BatchBuffer
    from scan import ProgramScan

ABSTRACT_FILES = frozenset(("IOBase", "RawIOBase", "BufferedIOBase", "TextIOBase"))
CONCRETE_FILES = frozenset(("FileIO", "BufferedReader", "BufferedWriter", "TextIOWrapper"))
# Code that the collector would call during a later case, and files that are not noted.
UNFOLLOWED = frozenset(("__del__", "weakref", "BufferedRandom", "BufferedRWPair"))


def can_follow(scan: ProgramScan) -> bool:
    """The concrete classes are replaced by subclasses, which a test of types could tell."""
    could_tell = scan.names & CONCRETE_FILES and "isinstance" in scan.names
    return not could_tell and scan.names.isdisjoint(UNFOLLOWED)


class PyPyExecution(Execution):
    def __init__(
        self, batch: BatchBuffer, scan: ProgramScan, wait_for_threads: Callable[[], None]
    ) -> None:
        super().__init__(scan, wait_for_threads)
        self.batch = batch
        self.order_matters = False
        self.files: list[Any] = []
        scan.renews_code = True
        setattr(builtins, "open", self.noting(io.open))
        setattr(io, "open", builtins.open)
        for name in scan.names & ABSTRACT_FILES:
            kind = getattr(io, name)
            kind.__new__ = staticmethod(self.noting(kind.__new__))
        for name in scan.names & CONCRETE_FILES:
            kind = getattr(io, name)
            setattr(io, name, type(name, (kind,), {"__new__": self.noting(kind.__new__)}))

    def noting(self, make: Callable[..., Any]) -> Callable[..., Any]:
        def make_and_note(*arguments: object, **options: object) -> Any:
            self.files.append(make(*arguments, **options))
            return self.files[-1]

        return make_and_note

    def finalise(self) -> bool:
        if not self.files:
            return True
        lengths = {lseek(STDOUT, 0, 2)}
        files: list[Any] = [sys.__stdout__, *self.files]
        for file in reversed(files):
            attempt(getattr(file, "flush", bool))
            lengths.add(lseek(STDOUT, 0, 2))
        flushed = max(lengths)
        while self.files:
            attempt(self.files.pop().close)
        if len(lengths) > 2 or lseek(STDOUT, 0, 2) != flushed:
            self.batch.reply(DEMOTE)
        return True


def attempt(step: Callable[[], object]) -> None:
    try:
        step()
    except Exception:
        pass  # As at PyPy's own exit.
