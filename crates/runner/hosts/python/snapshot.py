"""Undoes what a program assigns into modules, their classes and their containers.

Comparing every loaded module after each case would cost more than the case. A program can only
reach what it can name, so only the objects that its names lead to are copied.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
CONTAINERS = (dict, list, set)


class Snapshot:
    """Copies of the mutable objects that `names` lead to from `roots`.

    Modules' own attributes are left out for a program that assigns none.
    """

    def __init__(self, roots: Iterable[object], names: set[str], assigns: bool) -> None:
        self.assigns = assigns
        self.names = names
        self.seen: dict[int, object] = {}
        # Each with its copy, and the method that refills it.
        self.containers: list[tuple[Any, Any, Any]] = []
        self.classes: list[tuple[type, Mapping[str, object], dict[str, object]]] = []
        self.pending = list(roots)
        for value in self.pending:
            self.visit(value)

    def visit(self, value: object) -> None:
        if id(value) in self.seen:
            return
        self.seen[id(value)] = value
        if isinstance(value, CONTAINERS):
            refill = value.extend if isinstance(value, list) else value.update
            self.containers.append((value, value.copy(), refill))
            return
        members = getattr(value, "__dict__", None)
        if isinstance(value, type):
            if value.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) != HEAP_TYPE:
                return
            self.classes.append((value, vars(value), dict(vars(value))))
            self.pending.extend(value.__bases__)
        elif isinstance(members, dict):
            is_module = "__spec__" in members
            if self.assigns or not is_module:
                self.visit(members)
            if not is_module:
                self.pending.append(type(value))
                # An instance such as `os.environ` keeps its state in containers of its own.
                self.pending.extend(v for v in members.values() if isinstance(v, CONTAINERS))
        if members:
            self.pending.extend(members[name] for name in self.names.intersection(members))

    def restore(self) -> bool:
        """True if anything had changed. The builtins are usable again after the first root."""
        replaced = []
        for container, copy, refill in self.containers:
            if container != copy:
                # Held until the end, so that no finaliser runs while a module is empty.
                replaced.append(container.copy())
                container.clear()
                refill(copy)
        for owner, members, copy in self.classes:
            if members != copy:
                replaced.append(dict(members))
                for name in members.keys() - copy.keys():
                    delattr(owner, name)
                for name, value in copy.items():
                    if name not in members or members[name] is not value:
                        setattr(owner, name, value)
        return replaced != []
