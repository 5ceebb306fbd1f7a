"""The host's side of the batch protocol, which `src/warm/batch.rs` defines."""

from __future__ import annotations

import os
from mmap import mmap
from os import _exit, dup2, ftruncate, listdir, lseek, pread, pwrite, read, write
from struct import Struct
from time import monotonic_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Reply flags, exit code or minus the signal, CPU seconds, peak KiB.
    CaseResult = tuple[int, int, float, int]

BUFFER_DESCRIPTOR, SOCKET_DESCRIPTOR = 3, 4
# The host's descriptors move up, so that the program's first own one is 3, as in a cold run.
STDIN, STDOUT, STDERR, SOCKET = 57, 58, 59, 60
CASES, BUDGET, DONE, RESULTS_END, MODE, FILTER_LENGTH = range(6)
FILTER, REQUESTS, RESULTS, BUFFER_SIZE = 256, 4096, 8 << 20, 16 << 20
MAX_OUTPUT, BATCH_OUTPUT = 4 << 20, 1 << 20
KEPT_OUTPUT = 16 << 10
MODE_RESET = 2
SCRATCH_USED, RESTART, DEMOTE, RUN_COLD = 1, 2, 4, 8
# Not a reply: the case may have made files, so the working folder is to be looked at.
WROTE_FILES = 256
ABSENT = 0xFFFFFFFF

NUMBER = Struct("=I")
REQUEST = Struct("=IIII")
RECORD = Struct("=iIIII")


class BatchBuffer:
    """The memory shared with the judge, and the files behind the standard streams."""

    def __init__(self) -> None:
        for source, target in enumerate((STDIN, STDOUT, STDERR)):
            dup2(source, target, inheritable=False)
        dup2(SOCKET_DESCRIPTOR, SOCKET, inheritable=False)
        self.memory = mmap(BUFFER_DESCRIPTOR, BUFFER_SIZE)
        os.closerange(3, STDIN)
        self.header = memoryview(self.memory)[:FILTER].cast("Q")
        self.mode = self.header[MODE]
        self.filter = self.memory[FILTER : FILTER + self.header[FILTER_LENGTH]]
        self.next_request = REQUESTS
        self.next_record = RESULTS
        self.clean_listing: int | None = None
        # If set, a case takes `input` from here, and its output follows that of earlier cases.
        self.hides_descriptors = False
        self.input = b""
        self.output_start = 0

    def reply(self, flags: int) -> None:
        """Ends a batch, and the host too if the flags say so."""
        write(SOCKET, b"%c" % flags)
        if flags & (RESTART | DEMOTE):
            _exit(0)

    def serve(self, run: Callable[[list[str]], CaseResult]) -> None:
        """Calls `run` with the arguments of each case, once its input and files are in place."""
        self.reply(0)
        while read(SOCKET, 1):
            deadline = monotonic_ns() + self.header[BUDGET]
            self.next_request, self.next_record = REQUESTS, RESULTS
            flags = 0
            for _ in range(self.header[CASES]):
                flags = self.serve_case(run)
                full = self.next_record >= RESULTS + BATCH_OUTPUT
                if flags or full or monotonic_ns() >= deadline:
                    break
            self.reply(flags)
        _exit(0)

    def take_field(self) -> bytes:
        start = self.next_request + NUMBER.size
        end = start + NUMBER.unpack_from(self.memory, self.next_request)[0]
        self.next_request = end + 1
        return self.memory[start:end]

    def serve_case(self, run: Callable[[list[str]], CaseResult]) -> int:
        memory = self.memory
        start = self.next_request + REQUEST.size
        arguments, files, collected, length = REQUEST.unpack_from(memory, self.next_request)
        self.next_request = start + length + 1
        self.input = memory[start : start + length]
        if not self.hides_descriptors:
            ftruncate(STDIN, length)
            pwrite(STDIN, self.input, 0)
            lseek(STDIN, 0, 0)
        argv = [os.fsdecode(self.take_field()) for _ in range(arguments)] if arguments else []
        for _ in range(files):
            with open(self.take_field(), "wb", buffering=0) as file:
                file.write(self.take_field())
        if self.clean_listing is None:
            self.clean_listing = len(listdir())

        flags, status, cpu, peak = run(argv)

        output_end, error_length = lseek(STDOUT, 0, 2), lseek(STDERR, 0, 2)
        output_length = output_end - self.output_start
        if output_length > MAX_OUTPUT or error_length > MAX_OUTPUT:
            flags |= RUN_COLD
        output = b"" if flags & RUN_COLD else pread(STDOUT, output_length, self.output_start)
        self.output_start = output_end
        if output_end > (KEPT_OUTPUT if self.hides_descriptors else 0):
            empty(STDOUT)
            self.output_start = 0
        if error_length:
            empty(STDERR)
        tail = (
            b"".join([collect(self.take_field()) for _ in range(collected)]) if collected else b""
        )
        if flags & RUN_COLD or len(tail) > BATCH_OUTPUT:
            return flags & ~WROTE_FILES | RUN_COLD | SCRATCH_USED

        record = (
            RECORD.pack(status, int(cpu * 1e6), peak, error_length, len(output)) + output + tail
        )
        start = self.next_record
        self.next_record += len(record)
        memory[start : self.next_record] = record
        self.header[RESULTS_END] = self.next_record
        self.header[DONE] += 1
        if status < 0 or (flags & WROTE_FILES and len(listdir()) != self.clean_listing):
            flags |= SCRATCH_USED
        return flags & ~WROTE_FILES


def empty(descriptor: int) -> None:
    ftruncate(descriptor, 0)
    lseek(descriptor, 0, 0)


def collect(name: bytes) -> bytes:
    """Takes away a file that the case was to write, and gives it as a field of its record."""
    try:
        with open(name, "rb", buffering=0) as file:
            content = file.readall()
        os.unlink(name)
    except OSError:
        return NUMBER.pack(ABSENT)
    return NUMBER.pack(len(content)) + content
