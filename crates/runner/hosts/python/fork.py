"""The fork server: each case is a child of an interpreter that has imported the libraries."""

from __future__ import annotations

import gc
import sys
from os import _exit, closerange, fork, wait4, waitstatus_to_exitcode

from batch import RUN_COLD, SOCKET, STDIN, WROTE_FILES
from execution import Execution, flush_streams, new_main

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from batch import BatchBuffer, CaseResult
    from scan import ProgramScan

PR_SET_SECCOMP, SECCOMP_MODE_FILTER, INSTRUCTION_SIZE = 22, 2, 8
# A child whose case must run cold ends with this code. A program that does the same only runs cold.
RUN_COLD_STATUS = 213


def filter_installer(instructions: bytes) -> Callable[[], bool]:
    """The server may start processes; with this filter, a child may not."""
    if not instructions:
        return lambda: True
    import ctypes

    buffer = ctypes.create_string_buffer(instructions)
    words = (len(instructions) // INSTRUCTION_SIZE, ctypes.addressof(buffer))
    program = (ctypes.c_ulong * 2)(*words)
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_ulong]
    address = ctypes.addressof(program)

    def install(_alive: object = (buffer, program)) -> bool:
        return bool(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, address) == 0)

    return install


def wait_for_threads() -> None:
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()


class ForkServer:
    """Forks once for each case."""

    scan: ProgramScan

    def __init__(self, batch: BatchBuffer) -> None:
        self.batch = batch
        self.install_filter = filter_installer(batch.filter)

    def serve(self, scan: ProgramScan) -> None:
        self.scan = scan
        gc.collect()
        if hasattr(gc, "freeze"):
            # A collection in a child would otherwise copy every page of the server.
            gc.freeze()
        self.batch.serve(self.run_case)

    def run_case(self, arguments: list[str]) -> CaseResult:
        child = fork()
        if not child:
            self.become_program(arguments)
        _, ending, usage = wait4(child, 0)
        status = waitstatus_to_exitcode(ending)
        flags = RUN_COLD if status == RUN_COLD_STATUS else WROTE_FILES
        return flags, status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss

    def become_program(self, arguments: list[str]) -> None:
        closerange(STDIN, SOCKET + 1)
        if not self.install_filter():
            _exit(RUN_COLD_STATUS)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        if sys.implementation.name != "cpython":
            # Its own exit is quick, and differs from CPython's.
            try:
                exec(self.scan.code, new_main(self.scan, arguments).__dict__)
            except (RecursionError, MemoryError):
                _exit(RUN_COLD_STATUS)
            raise SystemExit
        execution = Execution(self.scan, wait_for_threads)
        flags, status = execution.run(arguments)
        if flags:
            _exit(RUN_COLD_STATUS)
        if not execution.finalise():
            # Only the interpreter's own exit, which is slow, frees what a library holds.
            raise SystemExit(status)
        flush_streams()
        _exit(status)
