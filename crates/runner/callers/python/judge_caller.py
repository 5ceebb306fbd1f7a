"""Calls one function of a Python source. `src/call/request.rs` defines what it reads and writes."""

# The source is compiled with this too, so its annotations need no imports.
from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ONLY_PARSE = 1024
MAX_DEPTH = 90


def read(words: Any, is_key: bool = False) -> Any:
    # `words` is an iterator. Importing that type would make a warm host give up on the program.
    word = next(words)
    tag, text = word[0], word[1:]
    if tag == "i":
        return int(text)
    if tag == "s":
        return bytes.fromhex(text).decode()
    if tag == "d":
        return float(text)
    if tag in "bn":
        return text == "1" if text else None
    if tag == "m":
        return {read(words, True): read(words) for _ in range(int(text))}
    items = [read(words, is_key or tag == "e") for _ in range(int(text))]
    if tag == "e":
        return frozenset(items) if is_key else set(items)
    return tuple(items) if tag == "t" or is_key else items


def literal(value: Any, depth: int = 0) -> str:
    kind = type(value)
    if kind is int or kind is bool or value is None:
        return repr(value)
    if isinstance(value, str):
        return ascii(str.__str__(value))
    if isinstance(value, (int, float)):
        return repr(int(value) if isinstance(value, int) else float(value))
    if depth > MAX_DEPTH:
        return "<values nested too deeply>"
    if isinstance(value, dict):
        entries = [f"{literal(k, depth + 1)}:{literal(v, depth + 1)}" for k, v in value.items()]
        return "{" + ",".join(entries) + "}"
    if isinstance(value, (list, tuple, set, frozenset)):
        items = "".join([literal(item, depth + 1) + "," for item in value])
        if isinstance(value, (list, tuple)):
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        return f"set([{items}])"
    if kind.__name__ in ("dict_keys", "dict_items"):
        return f"set({literal(list(value), depth)})"
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return literal(value.tolist(), depth + 1)
    if kind.__name__ in ("Fraction", "Decimal"):
        return repr(int(value) if abs(value) != float("inf") and value % 1 == 0 else float(value))
    return f"<{kind.__name__}>"


def without_digit_limit(convert: Any, subject: Any) -> Any:
    """Python refuses to read or write an integer of thousands of digits, unless it is told to."""
    if not hasattr(sys, "set_int_max_str_digits"):
        return convert(subject)
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    result = convert(subject)
    sys.set_int_max_str_digits(limit)
    return result


def load(path: str, space: dict[str, Any], trials: set[tuple[int, int]]) -> None:
    """Runs the top-level statements one by one, so that one that fails stops no other."""
    with open(path, "rb") as file:
        tree: Any = compile(file.read(), path, "exec", ONLY_PARSE)
    for statement in tree.body[:]:
        if (statement.lineno, statement.col_offset) in trials:
            continue
        tree.body = [statement]
        try:
            exec(compile(tree, path, "exec"), space)
        except (Exception, SystemExit) as error:
            place = f'File "{path}", line {statement.lineno}'
            sys.stderr.write(f"{place} failed, and was passed over: {error!r}\n")


def find(space: dict[str, Any], owners: list[str], name: str, is_static: bool) -> Any:
    if not owners:
        return space.get(name)
    owner = space.get(owners[0])
    for inner in owners[1:]:
        owner = getattr(owner, inner, None)
    if isinstance(owner, type) and not is_static:
        owner = owner()
    return getattr(owner, name, None)


def main(start: dict[str, Any]) -> None:
    """`start` holds the globals of the main file, among them what is imported for the student."""
    request = without_digit_limit(read, iter(sys.stdin.buffer.read().decode().split()))
    mark, name, owners, is_static, returns_nothing, arguments, trials = request
    output, stdout = sys.stdout.buffer, sys.stdout

    def reply(text: str) -> None:
        try:
            stdout.flush()
        except ValueError:
            pass  # The source has put another stream in its place.
        output.write(f"\n[{mark}] {text}\n".encode())
        output.flush()

    path = start["__file__"].rpartition("/")[0] + "/judge_source.py"
    space = {key: start[key] for key in start if key[0] != "_" and key != "main"}
    # A data class looks up the module that it is defined in, so that must be one that exists.
    space.update(__name__=__name__, __file__=path)
    load(path, space, trials)
    function = find(space, owners, name, is_static)
    if not callable(function):
        return reply("missing")
    reply("call")
    try:
        result = function(*arguments)
    except TypeError as error:
        if error.__traceback__ and not error.__traceback__.tb_next and "argument" in str(error):
            return reply("count")
        raise
    if returns_nothing and result is None:
        return reply("arguments " + without_digit_limit(literal, arguments))
    return reply("result " + without_digit_limit(literal, result))
