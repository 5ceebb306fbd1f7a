#!/usr/bin/env python3
"""Fails if a crate is too large, or if its top-level modules, or the engine's jobs, import each other in a cycle."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_LINES = 18_000
PATH = re.compile(r"(?<![\w$:])(?<!in )((?:crate|super)(?:::\w+)*(?:::\{[^;]*\})?)")


def expand(tree: str) -> Iterator[list[str]]:
    """The paths that `a::{b, c::{d, e}}` stands for."""
    open_groups: list[list[str]] = []
    path: list[str] = []
    for token in re.findall(r"\w+|[{},]", re.sub(r"\bas \w+", "", tree)) + [","]:
        if token == "{":
            open_groups.append(list(path))
        elif token in ",}":
            yield path
            if token == "}":
                open_groups.pop()
            path = list(open_groups[-1]) if open_groups else []
        else:
            path = [*path, token]


def imports(src: Path, within: list[str]) -> dict[str, set[str]]:
    """For each module directly below `within`, the others that its code names."""
    root = next(file for file in src.joinpath(*within).iterdir() if file.name in ("lib.rs", "main.rs", "mod.rs"))
    modules = {entry.stem for entry in root.parent.iterdir() if entry != root}
    homes = {name: name for name in modules}
    for tree in re.findall(r"^(?:pub\S* )?use (?:self::|crate::)?([^;]*);", root.read_text(), re.MULTILINE):
        homes |= {path[-1]: path[0] for path in expand(tree) if len(path) > 1 and path[0] in modules}
    graph: dict[str, set[str]] = {}
    for file in sorted(set(root.parent.rglob("*.rs")) - {root}):
        here = [part for part in file.relative_to(src).with_suffix("").parts if part != "mod"]
        code = re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests")[0])
        for path in (path for tree in PATH.findall(code) for path in expand(tree) if path):
            ups = path.count("super")
            whole = here[: len(here) - ups] + path[ups:] if ups else path[1:]
            if whole[: len(within)] == within and len(whole) > len(within):
                user, used = here[len(within)], homes.get(whole[len(within)])
                if used not in (None, user) and file.name != "tests.rs":
                    graph.setdefault(user, set()).add(str(used))
    return graph


def faults(src: Path) -> Iterator[str]:
    lines = sum(file.read_text().count("\n") for file in src.rglob("*.rs"))
    if lines > MOST_LINES:
        yield f"{src} has {lines} lines, and the limit is {MOST_LINES}"
    for within in [[], ["jobs"]]:
        if src.joinpath(*within).is_dir():
            try:
                graphlib.TopologicalSorter(imports(src, within)).prepare()
            except graphlib.CycleError as error:
                yield f"{src.joinpath(*within)} has a cycle: {' uses '.join(reversed(error.args[1]))}"


if __name__ == "__main__":
    found = [fault for src in sorted(Path("crates").glob("*/src")) for fault in faults(src)]
    sys.exit("\n".join(found) or None)
