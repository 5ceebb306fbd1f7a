"""The standard streams of a program that is reset in place.

A program is *blind to descriptors* if it names nothing that leads to one, or to a stream's position.
Such a program cannot tell that its input comes from memory, or that its output stream and file
served the case before, and that saves most of the system calls of a case.
"""

from __future__ import annotations

import sys
from io import BufferedReader, BufferedWriter, BytesIO, FileIO, TextIOWrapper
from os import fstat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from batch import BatchBuffer
    from scan import ProgramScan

OPENS_FILES = frozenset(("open", "FileIO", "dup", "dup2", "fdopen", "close", "fileno"))
SEES_DESCRIPTORS = OPENS_FILES.union(
    "os mmap raw detach reconfigure seek tell truncate _CHUNK_SIZE __import__".split()
)
NAMES_AND_MODES = (("<stdin>", "r"), ("<stdout>", "w"), ("<stderr>", "w"))


class InputInMemory(BytesIO):
    name, mode = "<stdin>", "rb"

    def fileno(self) -> int:
        """`input` asks, and an exception would cost more."""
        return -1


def set_streams(stdin: object, stdout: object, stderr: object) -> None:
    sys.stdin = sys.__stdin__ = stdin  # type: ignore[misc, assignment]
    sys.stdout = sys.__stdout__ = stdout  # type: ignore[misc, assignment]
    sys.stderr = sys.__stderr__ = stderr  # type: ignore[misc, assignment]


class Streams:
    """Gives each case streams that are as a cold run's would be."""

    def __init__(self, batch: BatchBuffer, scan: ProgramScan) -> None:
        self.batch = batch
        self.buffer_size = fstat(0).st_blksize
        first: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
        self.settings = [
            (s.encoding, s.errors, "\n", s.line_buffering, s.write_through) for s in first
        ]
        self.is_buffered = not first[1].write_through
        batch.hides_descriptors = scan.names.isdisjoint(SEES_DESCRIPTORS)
        # A program that cannot name it cannot change it.
        self.lasting_stderr = None if scan.names & {"stderr", "__stderr__"} else sys.stderr
        self.lasting_stdout: Any = None
        self.opened: list[Any] = []
        set_streams(None, None, None)

    def wrap(self, descriptor: int, raw: Any) -> Any:
        buffered: Any = (BufferedWriter if descriptor else BufferedReader)(raw, self.buffer_size)
        stream: Any = TextIOWrapper(buffered, *self.settings[descriptor])
        stream.mode = NAMES_AND_MODES[descriptor][1]
        return stream

    def new(self, descriptor: int) -> Any:
        name, mode = NAMES_AND_MODES[descriptor]
        raw = FileIO(descriptor, mode, False)
        raw.name = name
        return self.wrap(descriptor, raw)

    def open(self) -> None:
        if self.batch.hides_descriptors:
            stdin = self.wrap(0, InputInMemory(self.batch.input))
            stdout = self.lasting_stdout = self.lasting_stdout or self.new(1)
            self.opened = []
        else:
            stdin, stdout = self.opened = [self.new(0), self.new(1)]
        if self.lasting_stderr:
            set_streams(stdin, stdout, self.lasting_stderr)
        else:
            self.opened.append(self.new(2))
            set_streams(stdin, stdout, self.opened[-1])

    def close(self) -> None:
        stdout = self.lasting_stdout
        if stdout:
            if stdout.closed or vars(stdout) != {"mode": "w"} or vars(stdout.buffer):
                self.opened.append(stdout)
                self.lasting_stdout = None
            else:
                stdout.flush()
        for stream in self.opened:
            try:
                stream.close()
            except (OSError, ValueError):
                pass  # The program detached it, or closed its descriptor.
