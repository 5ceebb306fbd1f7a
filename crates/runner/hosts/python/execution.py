"""One run of a program, with the steps that CPython takes from its start to its exit."""

from __future__ import annotations

import builtins
import sys
from _weakref import ref
from atexit import _run_exitfuncs

# Bound here because the program may replace them.
from builtins import BaseException, Exception, exec, getattr, int, isinstance, type
from gc import collect

from batch import RUN_COLD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    from scan import ProgramScan
else:
    ModuleType = type(sys)

FLUSH_FAILED = 120
# With one of these, output may depend on the order in which objects are finalised.
FINALISED = frozenset(("open", "fdopen", "FileIO", "__del__"))


def new_main(scan: ProgramScan, arguments: list[str]) -> ModuleType:
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__dict__.update(
        __loader__=scan.new_loader(),
        __annotations__={},
        __builtins__=builtins,
        __file__=scan.path,
        __cached__=None,
    )
    sys.argv = [scan.path, *arguments]
    return module


def flush_streams() -> bool:
    """False if standard output could not be flushed."""
    flushed = True
    for name in ("stderr", "stdout"):
        stream = getattr(sys, name, None)
        try:
            flushed = True
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:
            flushed = False
    return flushed


def exit_status(error: BaseException) -> int:
    if not isinstance(error, SystemExit):
        try:
            if sys.excepthook is not sys.__excepthook__:
                sys.excepthook(type(error), error, error.__traceback__)
        except SystemExit as leaving:
            return exit_status(leaving)
        except Exception:
            pass
        return 1
    if error.code is None:
        return 0
    return error.code & 255 if isinstance(error.code, int) else 1


class Execution:
    """Runs a program as `__main__`, then its threads, exit hooks and finalisers."""

    def __init__(self, scan: ProgramScan, wait_for_threads: Callable[[], None]) -> None:
        self.scan = scan
        self.wait_for_threads = wait_for_threads
        self.order_matters = bool(scan.names & FINALISED)
        # Refers to something that only the last run's globals hold.
        self.globals_alive: Callable[[], object] = lambda: None

    def run(self, arguments: list[str]) -> tuple[int, int]:
        """Gives the reply flags and the exit code."""
        module = new_main(self.scan, arguments)
        self.globals_alive = ref(module.__loader__)
        flags = status = 0
        try:
            exec(self.scan.code_of(self.scan.path), module.__dict__)
        except (RecursionError, MemoryError, KeyboardInterrupt):
            # The host's own frames and memory may be what was lacking.
            flags = RUN_COLD
        except BaseException as error:
            flush_streams()
            status = exit_status(error)
        else:
            flush_streams()
        self.wait_for_threads()
        _run_exitfuncs()
        if not flush_streams():
            status = FLUSH_FAILED

        if self.order_matters:
            collect()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        del module, sys.modules["__main__"]
        for name in self.scan.own_modules:
            sys.modules.pop(name, None)
        return flags, status

    def finalise(self) -> bool:
        """Frees the last run's objects. False if something outside the program still holds them."""
        # Each function and class of the program holds its globals, so none is left without them.
        if self.order_matters or self.globals_alive() is not None:
            collect()
        if self.globals_alive() is not None:
            # `List[Node]` leaves the program's class in a cache.
            for clear_cache in getattr(sys.modules.get("typing"), "_cleanups", ()):
                clear_cache()
            collect()
        return self.globals_alive() is None
