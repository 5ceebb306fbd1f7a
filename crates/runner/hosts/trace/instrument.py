"""Rewrites a Python program in place so that it calls `judge_trace.py`, and lists its sites.

    python instrument.py PLAN SITES

PLAN is JSON that `src/trace/python.rs` writes, and SITES becomes a `judge_trace::Sites`.

A *block* is a run of statements that is entered only at its start, and that a program which ends
well leaves only at its end. Each gets a counter, which is also the probe of its lines.

A function is *used* if its name occurs in code that is used. The lines of any other are never listed
as unreached, since it is most likely part of a template.
"""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

OPERATORS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DECLARATIONS = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)
HELPERS = ("counts", "hit", "compare", "truth", "contains", "has_end", "leave")
EXITS = {"exit", "quit", "_exit"}


def call(helper: str, *arguments: ast.expr | int) -> ast.expr:
    values = [it if isinstance(it, ast.expr) else ast.Constant(it) for it in arguments]
    return ast.Call(ast.Name(f"_judge_{helper}", ast.Load()), values, [])


def is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_literal(node: ast.expr) -> bool:
    return all(isinstance(it, ast.Constant) for it in ast.walk(node) if is_leaf(it))


def is_leaf(node: ast.AST) -> bool:
    return isinstance(node, ast.expr) and not isinstance(node, (ast.BinOp, ast.UnaryOp))


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)


def called_name(node: ast.AST) -> str | None:
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def own_nodes(node: ast.AST, boundary: tuple[type, ...]) -> Iterator[ast.AST]:
    """What lies within `node`, without what lies within a node of the given kinds."""
    pending = list(ast.iter_child_nodes(node))
    while pending:
        child = pending.pop()
        yield child
        if not isinstance(child, boundary):
            pending.extend(ast.iter_child_nodes(child))


def used_functions(modules: list[ast.Module], called: list[str]) -> set[ast.AST]:
    names = set(called)
    waiting: dict[str, list[ast.AST]] = {}
    owners: dict[ast.AST, str] = {}
    used: set[ast.AST] = set()
    pending: list[ast.AST] = list(modules)
    while pending:
        scope = pending.pop()
        used.add(scope)
        for node in own_nodes(scope, FUNCTIONS):
            if isinstance(node, ast.ClassDef):
                owners.update((member, node.name) for member in node.body)
            elif isinstance(node, FUNCTIONS):
                # Nothing names `__init__`, which is used if its class is.
                name = owners.get(node, node.name) if node.name.endswith("__") else node.name
                waiting.setdefault(name, []).append(node)
            elif isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.alias) and node.asname:
                names.add(node.name)
        for name in waiting.keys() & names:
            pending += waiting.pop(name)
    return used


class Instrumenter(ast.NodeTransformer):
    """Numbers the sites of all files in one series."""

    def __init__(self, used: set[ast.AST]) -> None:
        self.used = used
        # A function of the program's may exit too.
        self.exits = EXITS | {it.name for it in used if isinstance(it, FUNCTIONS)}
        self.is_in_try = False
        self.file = 0
        self.is_main = False
        self.is_listed = True
        self.sites: dict[str, list[Any]] = {"branches": [], "comparisons": [], "lines": []}

    def site(self, kind: str, line: int) -> int:
        self.sites[kind].append({"file": self.file, "line": line})
        return len(self.sites[kind]) - 1

    def add_lines(self, statement: ast.stmt, probe: int) -> None:
        """A statement is listed by its first line, and reaches every line of its expressions."""
        parts = own_nodes(statement, (ast.stmt, ast.ExceptHandler))
        ends = [it.end_lineno or 0 for it in parts if isinstance(it, ast.expr)]
        acts = not (is_text(statement) or isinstance(statement, (*DECLARATIONS, ast.Pass)))
        for line in range(statement.lineno, max([statement.lineno, *ends]) + 1):
            is_listed = self.is_listed and acts and line == statement.lineno
            place = {"file": self.file, "line": line}
            self.sites["lines"].append({"place": place, "probe": probe, "is_listed": is_listed})

    def blocks(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        result: list[ast.stmt] = []
        probe = None
        for statement in statements:
            if is_text(statement) or getattr(statement, "module", None) == "__future__":
                result.append(statement)
                continue
            if probe is None:
                probe = self.site("branches", statement.lineno)
                result += ast.parse(f"_judge_counts[{probe}] += 1").body
            self.add_lines(statement, probe)
            if self.ends_block(statement):
                probe = None
            result.append(self.statement(statement))
        return result

    def ends_block(self, statement: ast.stmt) -> bool:
        """Whether it may run without the statement after it."""
        if self.is_in_try:
            return True
        if isinstance(statement, DECLARATIONS):
            return False
        return (
            hasattr(statement, "body")
            or hasattr(statement, "cases")
            or any(called_name(it) in self.exits for it in ast.walk(statement))
        )

    def statement(self, node: Any) -> Any:
        was_listed, was_in_try = self.is_listed, self.is_in_try
        self.is_in_try = was_in_try or hasattr(node, "handlers")
        if isinstance(node, FUNCTIONS):
            self.is_listed = was_listed and node in self.used
        elif not self.is_main and is_main_guard(node):
            self.is_listed = False
        for name, value in ast.iter_fields(node):
            if name == "orelse" and isinstance(node, ast.If) and self.chain(value):
                continue
            if name in ("body", "orelse", "finalbody"):
                setattr(node, name, self.blocks(value))
            elif name in ("handlers", "cases"):
                setattr(node, name, [self.statement(it) for it in value])
            elif name == "test":
                node.test = self.condition(value)
            elif isinstance(value, ast.expr) and name not in ("annotation", "returns"):
                setattr(node, name, self.visit(value))
        self.is_listed, self.is_in_try = was_listed, was_in_try
        return node

    def chain(self, otherwise: list[ast.stmt]) -> bool:
        """Keeps an `elif` as one: Python allows only a hundred levels of indentation."""
        if len(otherwise) != 1 or not isinstance(otherwise[0], ast.If):
            return False
        node = otherwise[0]
        probe = self.site("branches", node.lineno)
        self.add_lines(node, probe)
        self.statement(node)
        node.test = ast.BoolOp(ast.Or(), [call("hit", probe), node.test])
        return True

    def condition(self, node: ast.expr) -> ast.expr:
        """`if n % 7` compares with 0."""
        if isinstance(node, ast.BinOp):
            return call("truth", self.site("comparisons", node.lineno), self.visit(node))
        if isinstance(node, ast.BoolOp):
            node.values = [self.condition(value) for value in node.values]
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self.condition(node.operand)
        else:
            node = self.visit(node)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        def counted(side: ast.expr) -> ast.expr:
            probe = call("hit", self.site("branches", side.lineno))
            return ast.BoolOp(ast.Or(), [probe, self.visit(side)])

        return ast.IfExp(self.condition(node.test), counted(node.body), counted(node.orelse))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        # In `a < b < c`, `b` is then evaluated twice.
        if not all(isinstance(it, (ast.Name, ast.Constant)) for it in operands[1:-1]):
            return node
        links = [self.link(node.lineno, *it) for it in zip(node.ops, operands, operands[1:])]
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def link(self, line: int, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> ast.expr:
        if isinstance(operator, (ast.Is, ast.IsNot)):
            return ast.Compare(left, [operator], [right])
        site = self.site("comparisons", line)
        if isinstance(operator, (ast.In, ast.NotIn)):
            found = call("contains", site, left, right)
            return found if isinstance(operator, ast.In) else ast.UnaryOp(ast.Not(), found)
        constant = 2 if is_literal(right) else 1 if is_literal(left) else 0
        return call("compare", site, constant, OPERATORS.index(type(operator)), left, right)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        method, arguments = node.func, node.args
        if called_name(node) == "_exit" and not node.keywords:
            return call("leave", method, *arguments)
        if not isinstance(method, ast.Attribute) or method.attr not in ("startswith", "endswith"):
            return node
        if len(arguments) != 1 or isinstance(arguments[0], ast.Starred) or node.keywords:
            return node
        site = self.site("comparisons", node.lineno)
        return call("has_end", site, method.attr == "startswith", method.value, arguments[0])

    def rewrite(self, module: ast.Module) -> str:
        body = self.blocks(module.body)
        counters = (at for at, it in enumerate(body) if isinstance(it, ast.AugAssign))
        start = next(counters, len(body))
        names = ", ".join(f"{name} as _judge_{name}" for name in HELPERS)
        module.body = body[:start] + ast.parse(f"from judge_trace import {names}").body
        module.body += body[start:]
        return ast.unparse(ast.fix_missing_locations(module))


def main() -> None:
    sys.setrecursionlimit(10_000)
    plan = json.loads(Path(sys.argv[1]).read_bytes())
    paths = [Path(file) for file in plan["files"]]
    modules = {it: ast.parse(it.read_bytes()) for it in paths if it.suffix in (".py", ".py3")}
    trials = {tuple(it) for it in plan["trials"]}
    for path, module in modules.items():
        if path == Path(plan["called_file"]):
            module.body = [it for it in module.body if (it.lineno, it.col_offset) not in trials]
    instrumenter = Instrumenter(used_functions(list(modules.values()), plan["called"]))
    for path, module in modules.items():
        instrumenter.file, instrumenter.is_main = paths.index(path), path == Path(plan["main"])
        path.write_bytes(instrumenter.rewrite(module).encode())
    with Path(plan["main"]).with_name("judge_trace.py").open("a") as runtime:
        runtime.write(f"counts += [0] * {len(instrumenter.sites['branches'])}\n")
    Path(sys.argv[2]).write_text(json.dumps(instrumenter.sites))


if __name__ == "__main__":
    main()
