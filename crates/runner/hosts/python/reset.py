"""Reset in place: one interpreter runs every case.

This is sound only for programs that keep to libraries whose state is known. Assignments are undone
by `Snapshot`; what functions change is undone here; any other function that changes the process is
replaced by one that moves the program to the fork server.
"""

from __future__ import annotations

import builtins
import gc
import sys
from _thread import _count as running_threads
from os import closerange, dup2
from resource import RUSAGE_SELF, getrusage
from time import sleep

from batch import DEMOTE, STDERR, STDIN, STDOUT, WROTE_FILES
from execution import Execution
from pypy import PyPyExecution, can_follow
from snapshot import Snapshot
from streams import OPENS_FILES, Streams, set_streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from batch import BatchBuffer, CaseResult
    from scan import ProgramScan

IS_PYPY = sys.implementation.name == "pypy"
# Libraries whose functions leave nothing behind but caches, or what `Resetter` undoes.
KNOWN = frozenset(
    "__future__ abc array ast atexit base64 binascii bisect builtins cmath collections contextlib "
    "copy dataclasses datetime decimal enum errno fractions functools graphlib hashlib heapq io "
    "itertools json keyword math mmap numbers operator pprint queue random re sortedcontainers "
    "stat statistics string struct textwrap traceback types typing unicodedata weakref zlib".split()
)
# Libraries that may be used with these functions only.
GUARDED = {
    "sys": "exit exc_info exception getrecursionlimit setrecursionlimit getsizeof intern excepthook "
    "__excepthook__ get_int_max_str_digits set_int_max_str_digits getdefaultencoding _getframe",
    "os": "read write readv writev pread open close dup dup2 fdopen fstat stat lstat lseek isatty "
    "getenv getcwd getpid urandom listdir access fspath fsencode fsdecode cpu_count strerror",
    "time": "time time_ns perf_counter perf_counter_ns monotonic monotonic_ns sleep gmtime "
    "localtime mktime strftime ctime asctime",
    "gc": "enable disable isenabled collect set_threshold get_threshold",
    "threading": "stack_size current_thread active_count get_ident Lock RLock excepthook",
    "__pypy__": "newlist_hint resizelist_hint newdict move_to_end reversed_dict",
    "pypyjit": "set_param",
}
# State that neither `Snapshot` nor a replaced function would notice.
# `_load_submission` runs a file that the scan has not read: see `load_quietly.py`.
HIDDEN_STATE = frozenset(
    ("modules", "DefaultContext", "BasicContext", "ExtendedContext", "_load_submission")
)
# A thread leaves the list of threads a moment before it ends. One that takes longer than these
# pauses together was not started by `threading`, and may never end.
ENDING_PAUSES = 1000
ENDING_PAUSE_SECONDS = 0.0002


def can_reset(scan: ProgramScan) -> bool:
    if scan.imports_by_string:
        for name in scan.names & {*KNOWN, *GUARDED}:
            scan.libraries.setdefault(name, [])
    tops = {module.partition(".")[0] for module in scan.libraries}
    return (
        (can_follow(scan) if IS_PYPY else sys.implementation.name == "cpython")
        and tops <= {*KNOWN, *GUARDED}
        and not scan.has_own_package
        and not scan.names & HIDDEN_STATE
    )


class Resetter:
    """Runs cases one after another, each on fresh globals and standard streams."""

    def __init__(self, batch: BatchBuffer, scan: ProgramScan) -> None:
        self.batch = batch
        self.scan = scan
        self.execution = (
            PyPyExecution(batch, scan, self.join_threads)
            if IS_PYPY
            else Execution(scan, self.join_threads)
        )
        self.opens_files = bool(scan.names & OPENS_FILES)
        self.streams = Streams(batch, scan)
        if not self.streams.is_buffered:
            batch.reply(DEMOTE)
        del sys.modules["__main__"]
        self.threading: Any = sys.modules.get("threading")
        self.undo = self.undoing_steps()
        self.guard_functions()
        self.take_snapshot()
        self.cpu = 0.0

    def undoing_steps(self) -> list[Callable[[], object]]:
        """What puts back the settings that the program's names let it change."""
        names, modules = self.scan.names, sys.modules
        steps: list[Callable[[], object]] = []
        if "setrecursionlimit" in names:
            depth = sys.getrecursionlimit()
            steps.append(lambda: sys.setrecursionlimit(depth))
        if "set_int_max_str_digits" in names and hasattr(sys, "get_int_max_str_digits"):
            digits = sys.get_int_max_str_digits()
            steps.append(lambda: sys.set_int_max_str_digits(digits))
        if "gc" in names:
            steps.append(gc.enable)
        if "set_threshold" in names and not IS_PYPY:
            threshold = gc.get_threshold()
            steps.append(lambda: gc.set_threshold(*threshold))
        if "stack_size" in names and self.threading:
            steps.append(lambda: self.threading.stack_size(0))
        if "random" in names and "random" in modules:
            steps.append(modules["random"].seed)
        if "decimal" in names and "decimal" in modules:
            decimal = modules["decimal"]
            steps.append(lambda: decimal.setcontext(decimal.Context()))
        return steps

    def guard_functions(self) -> None:
        def demote(*_arguments: object, **_options: object) -> None:
            self.batch.reply(DEMOTE)

        kinds = (type(len), type(demote))
        for library, allowed in GUARDED.items():
            if library in self.scan.names and library in sys.modules:
                members = vars(sys.modules[library])
                for name in self.scan.names.intersection(members).difference(allowed.split()):
                    if isinstance(members[name], kinds):
                        members[name] = demote

    def take_snapshot(self) -> None:
        self.modules = sys.modules.copy()
        named = [module for name, module in self.modules.items() if name in self.scan.libraries]
        tops = [self.modules.get(name.partition(".")[0]) for name in self.scan.libraries]
        self.argv = sys.argv
        names, assigns = self.scan.names - {"argv"}, self.scan.assigns_attributes
        self.snapshot = Snapshot([builtins, sys, *named, *tops], names, assigns)
        if not IS_PYPY:
            # From here on a collection looks at the program's objects alone.
            gc.freeze()

    def join_threads(self) -> None:
        pauses = 0
        while running_threads():
            main = self.threading.main_thread()
            listed = [t for t in self.threading.enumerate() if t is not main]
            waited = [t for t in listed if not t.daemon]
            if waited:
                waited[0].join()
            elif listed or pauses == ENDING_PAUSES:
                self.batch.reply(DEMOTE)
            else:
                pauses += 1
                sleep(ENDING_PAUSE_SECONDS)

    def run_case(self, arguments: list[str]) -> CaseResult:
        self.streams.open()
        flags, status = self.execution.run(arguments)
        freed = self.execution.finalise()

        set_streams(None, None, None)
        sys.argv = self.argv
        if self.snapshot.restore():
            freed = self.execution.finalise()
        self.streams.close()
        if self.opens_files:
            flags |= WROTE_FILES
            closerange(3, STDIN)
            dup2(STDIN, 0)
            dup2(STDOUT, 1)
            dup2(STDERR, 2)
        for step in self.undo:
            step()
        if not freed or (len(sys.modules) != len(self.modules) and not self.adopt_new_modules()):
            self.batch.reply(DEMOTE)

        usage = getrusage(RUSAGE_SELF)
        before, self.cpu = self.cpu, usage[0] + usage[1]
        return flags, status, self.cpu - before, usage[2]

    def adopt_new_modules(self) -> bool:
        """Keeps what a known library imported on first use. False if the program could tell."""
        new = sys.modules.keys() - self.modules.keys()
        standard: frozenset[str] = getattr(sys, "stdlib_module_names", KNOWN)
        tops = {name.partition(".")[0] for name in new}
        if not new or not tops <= ({"encodings"} if self.scan.imports_by_string else standard):
            return False
        for name in new:
            # The restoring of a package has just removed the link to its new module.
            package, _, last = name.rpartition(".")
            if package in sys.modules:
                setattr(sys.modules[package], last, sys.modules[name])
        self.take_snapshot()
        return not self.scan.exposes_submodule()
