"""Runs files of unit tests, and exits with 0 only if every test passed.

The judge adds a last line, which calls `main` with the names of the files.
"""

from __future__ import annotations

import contextlib
import os
import sys
import types
import unittest
from collections.abc import Callable
from typing import Any

RESULTS: list[unittest.TestResult] = []
RUN_TEST = unittest.TestCase.run


def run_and_note(test: unittest.TestCase, result: Any = None) -> Any:
    """A file may run its own tests, and then exit with 0 whatever they found."""
    result = RUN_TEST(test, result) or result
    RESULTS.append(result)
    return result


def plain_tests(module: types.ModuleType) -> list[Callable[..., object]]:
    """The functions and methods that pytest would take for tests."""
    tests: list[Callable[..., object]] = []
    for name, value in vars(module).items():
        if getattr(value, "__module__", None) != "__main__":
            continue
        if name.startswith("test") and isinstance(value, types.FunctionType):
            tests.append(value)
        elif name.startswith("Test") and isinstance(value, type) and not hasattr(value, "setUp"):
            tests += [getattr(value(), it) for it in dir(value) if it.startswith("test")]
    return tests


def passes_pytest(path: str) -> bool:
    folder = os.path.dirname(path)
    options = ["-q", "--tb=short", "-rN", "-p", "no:cacheprovider", "-c", os.devnull]
    options += ["--rootdir", folder, "--confcutdir", folder]
    with contextlib.redirect_stdout(sys.stderr):
        return bool(__import__("pytest").main([*options, path]) == 0)


def passes(path: str) -> bool:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = sys.argv[0] = path
    RESULTS.clear()
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    try:
        exec(code, vars(module))
    except SystemExit as leaving:
        if leaving.code:
            raise
        if not RESULTS and not has_tests(module):
            sys.exit("the program exited before any test ran")
    if not RESULTS:
        plain = plain_tests(module)
        has_fixtures = any(
            isinstance(test, types.FunctionType) and test.__code__.co_argcount for test in plain
        )
        if "pytest" in sys.modules or has_fixtures:
            return passes_pytest(path)
        suite = unittest.defaultTestLoader.loadTestsFromModule(module)
        suite.addTests(unittest.FunctionTestCase(test) for test in plain)
        RESULTS.append(unittest.TextTestRunner().run(suite))
    return all(result.wasSuccessful() for result in RESULTS)


def has_tests(module: types.ModuleType) -> bool:
    cases = unittest.defaultTestLoader.loadTestsFromModule(module).countTestCases()
    return bool(cases or plain_tests(module))


def main(names: list[str]) -> None:
    own = sys.modules["__main__"]
    setattr(unittest.TestCase, "run", run_and_note)
    folder = os.path.dirname(__file__)
    passed = [passes(os.path.normpath(os.path.join(folder, name))) for name in names]
    sys.modules["__main__"] = own
    sys.exit(0 if all(passed) else 1)
