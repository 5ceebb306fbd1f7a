"""Compiles a program once, and reads from its code what it imports and which names it uses.

A *name* is any identifier in its bytecode, or any word of its strings if it uses reflection. A
*library* is an installed module, and an *own module* is one of the program's. The names must
include everything that the program can reach, since only that is restored after a case.

Importing `a.b` makes `b` an attribute of `a` for good, and a host imports every library before the
first case. A submodule is *exposed* if the program reads it as an attribute and a cold run might not
have imported it by then. Such a program would pass warm where it fails cold, so it is demoted.
"""

from __future__ import annotations

import os
import sys
from marshal import dumps, loads
from opcode import EXTENDED_ARG, opmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from importlib.machinery import PathFinder, SourceFileLoader
    from types import CodeType
else:
    # The same classes, without the milliseconds that `importlib` takes to import.
    from _frozen_importlib_external import PathFinder, SourceFileLoader

    CodeType = type((lambda: 0).__code__)

# With one of these, a string can be a name.
REFLECTION = frozenset(
    "__import__ exec eval compile getattr setattr delattr vars __dict__ __builtins__ globals locals "
    "attrgetter methodcaller import_module __getattribute__ __setattr__ __globals__ f_builtins update_wrapper".split()
)
IMPORTS_BY_STRING = frozenset(("__import__", "exec", "eval", "import_module"))
# The operations of import statements, under the names that they have had.
IMPORTING = frozenset(
    opmap.get(name)
    for name in "RESUME NOP CACHE EXTENDED_ARG LOAD_CONST LOAD_SMALL_INT IMPORT_NAME IMPORT_FROM IMPORT_STAR "
    "CALL_INTRINSIC_1 STORE_NAME STORE_GLOBAL POP_TOP SWAP ROT_TWO SETUP_ANNOTATIONS".split()
)
ASSIGNMENTS = frozenset((opmap["STORE_ATTR"], opmap["DELETE_ATTR"]))


def instructions_of(code: CodeType) -> Iterator[tuple[int, int]]:
    """Each operation, with its argument."""
    raw, argument = code.co_code, 0
    for operation, low in zip(raw[::2], raw[1::2]):
        argument |= low
        yield operation, argument
        argument = argument << 8 if operation == EXTENDED_ARG else 0


def attributes_of(code: CodeType) -> set[str]:
    load, shift = opmap["LOAD_ATTR"], int(sys.version_info >= (3, 12))
    return {code.co_names[at >> shift] for kind, at in instructions_of(code) if kind == load}


def imports_of(code: CodeType, leading: bool = False) -> Iterator[tuple[str, list[str]]]:
    """Each `import` of one code object, or each before any other statement, with the names taken."""
    import_name, import_from = opmap["IMPORT_NAME"], opmap["IMPORT_FROM"]
    if import_name not in code.co_code[::2]:
        return
    found: list[tuple[str, list[str]]] = []
    for operation, argument in instructions_of(code):
        if leading and operation not in IMPORTING:
            break
        if operation == import_name:
            found.append((code.co_names[argument], []))
        elif operation == import_from and found:
            found[-1][1].append(code.co_names[argument])
    yield from found


def words_of(text: str) -> list[str]:
    return "".join([c if c.isalnum() or c == "_" else " " for c in text]).split()


class ProgramScan:
    """A program and the modules of its own that it imports."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.names: set[str] = set()
        self.attributes: set[str] = set()
        # The modules that a cold run is sure to have by the time that it can name them.
        self.certain: set[str] = set()
        self.libraries: dict[str, list[str]] = {}
        self.own_modules: set[str] = set()
        self.has_own_package = False
        self.assigns_attributes = False
        self.compiled: dict[str, CodeType] = {}
        # Set for PyPy, whose machine code is tied to the globals of the case that it was made in.
        self.renews_code = False
        self.marshalled: dict[str, bytes] = {}
        self.strings: list[str] = []
        self.code = self.read(path)
        if self.names & REFLECTION:
            self.assigns_attributes = True
            self.names.update(word for text in self.strings for word in words_of(text))
            self.attributes = self.names
        self.imports_by_string = bool(self.names & IMPORTS_BY_STRING)
        self.reuse_compiled_modules()

    def read(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        self.compiled[path] = code
        pending: list[object] = [code]
        while pending:
            constant = pending.pop()
            if isinstance(constant, str):
                self.strings.append(constant)
            elif isinstance(constant, (tuple, frozenset)):
                pending.extend(constant)
            elif isinstance(constant, CodeType):
                self.names.update(constant.co_names)
                self.attributes |= attributes_of(constant)
                self.assigns_attributes |= not ASSIGNMENTS.isdisjoint(constant.co_code[::2])
                pending.extend(constant.co_consts)
                for module, taken in imports_of(constant):
                    self.add_import(module, taken)
        return code

    def add_import(self, module: str, taken: list[str]) -> None:
        top = module.partition(".")[0]
        self.names.update(module.split("."))
        if not top or top in self.own_modules:
            return
        if top not in sys.modules and top not in sys.builtin_module_names:
            spec = PathFinder.find_spec(top)
            if spec is None:
                return
            origin = spec.origin or ""
            if not is_installed(origin):
                self.own_modules.add(top)
                plain = origin.endswith(".py")
                self.has_own_package |= not plain or spec.submodule_search_locations is not None
                if plain:
                    self.read(origin)
                return
        self.libraries.setdefault(module, []).extend(taken)

    def code_of(self, path: str) -> CodeType:
        if not self.renews_code:
            return self.compiled[path]
        if path not in self.marshalled:
            self.marshalled[path] = dumps(self.compiled[path])
        code: CodeType = loads(self.marshalled[path])
        return code

    def reuse_compiled_modules(self) -> None:
        """The program's own modules run again for each case, but are compiled once."""
        compiled, get_code = self.compiled, SourceFileLoader.get_code

        def get_compiled(loader: SourceFileLoader, name: str) -> CodeType | None:
            return self.code_of(loader.path) if loader.path in compiled else get_code(loader, name)

        setattr(SourceFileLoader, "get_code", get_compiled)

    def import_libraries(self) -> bool:
        """Pays for the imports once. False if that ran an own module, or exposed a submodule."""
        for module, taken in imports_of(self.code, leading=True):
            if module in self.libraries and not try_import(module, taken):
                break
        self.certain.update(sys.modules)
        for top in sorted({module.partition(".")[0] for module in self.libraries}):
            before = set(sys.modules)
            try_import(top, [])
            self.certain.update(n for n in sys.modules.keys() - before if n.startswith(top + "."))
        for module, taken in self.libraries.items():
            try_import(module, taken)
        return self.own_modules.isdisjoint(sys.modules) and not self.exposes_submodule()

    def exposes_submodule(self) -> bool:
        for name, package in sys.modules.items():
            members = getattr(package, "__dict__", {})
            if "__path__" in members:
                for attribute in self.attributes.intersection(members):
                    member, submodule = members[attribute], f"{name}.{attribute}"
                    is_submodule = isinstance(member, type(sys)) and member.__name__ == submodule
                    is_named = name.rpartition(".")[2] in self.names
                    if is_submodule and is_named and submodule not in self.certain:
                        return True
        return False

    def new_loader(self) -> object:
        return SourceFileLoader("__main__", self.path)


def try_import(module: str, taken: list[str]) -> bool:
    try:
        __import__(module, fromlist=taken)
    except ImportError:
        return False  # The program meets the same error, and may expect it.
    return True


def is_installed(origin: str) -> bool:
    """Whether a file belongs to the interpreter or to an installed package."""
    standard = (os.__file__ or "").rpartition("/")[0] + "/"
    return origin.startswith(standard) or "/site-packages/" in origin or "/dist-packages/" in origin
