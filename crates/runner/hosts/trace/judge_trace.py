"""Imported by a traced Python program: keeps what it does, and writes the trace as it exits.

`judge_trace::record` defines the file, and `instrument.py` makes the calls. A warm host runs this
module again for each case, so it does little when it is loaded.
"""

from __future__ import annotations

from atexit import register

# Bound here because the program may replace them.
from builtins import abs, bytes, float, int, len, max, min, str, type
from operator import eq, ge, gt, le, lt, ne
from os import O_CREAT, O_TRUNC, O_WRONLY, close, open, write
from struct import pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPERATORS = (eq, ne, lt, le, gt, ge)
INTEGERS, FLOATS, TEXTS = range(3)
LESS, EQUAL, GREATER = 1, 2, 4
MAX_TEXT, MAX_MEMBERS, MAX_INTEGER, MAX_COUNT = 32, 16, 2**63 - 1, 2**32 - 1
NEVER, HUGE = float("inf"), 1e300
COLLECTIONS = (tuple, list, set, frozenset, dict)

# The instrumenter adds a line that gives it a place for each branch.
counts: list[int] = []
# For each site: orders, times equal, the least gap with its pair, the least and the greatest
# operand, and the last pair.
numbers: dict[int, list[Any]] = {}
# The first five of those.
texts: dict[int, list[Any]] = {}


def hit(site: int) -> None:
    counts[site] += 1


def note(site: int, constant: int, a: Any, b: Any) -> None:
    """`constant` is 1 or 2 if that operand is a literal."""
    kind, other = type(a), type(b)
    if kind is int and other is int:
        pass
    elif (kind is str or kind is bytes) and other is kind:
        return note_texts(site, a[:MAX_TEXT], b[:MAX_TEXT])
    elif not (
        (kind is int or kind is float)
        and (other is int or other is float)
        and -HUGE < a < HUGE
        and -HUGE < b < HUGE
    ):
        return None
    if a < b:
        order, gap, low, high = LESS, b - a, a, b
    else:
        order, gap, low, high = GREATER if a > b else EQUAL, a - b, b, a
    if constant:
        low = high = a if constant == 2 else b
    seen = numbers.get(site)
    if seen is None:
        numbers[site] = [order, 0 if gap else 1, gap or NEVER, a, b, low, high, a, b]
        return None
    seen[0] |= order
    if not gap:
        seen[1] += 1
    elif gap < seen[2]:
        seen[2:5] = gap, a, b
    if low < seen[5]:
        seen[5] = low
    if high > seen[6]:
        seen[6] = high
    seen[7], seen[8] = a, b
    return None


def note_texts(site: int, a: Any, b: Any) -> None:
    seen = texts.get(site)
    if seen is None:
        seen = texts[site] = [0, 0, NEVER, a, b]
    if a == b:
        seen[0] |= EQUAL
        seen[1] += 1
        return
    common = 0
    while a[common : common + 1] == b[common : common + 1]:
        common += 1
    seen[0] |= LESS if a < b else GREATER
    if -common < seen[2]:
        seen[2:5] = -common, a, b


def compare(site: int, constant: int, operator: int, a: Any, b: Any) -> Any:
    note(site, constant, a, b)
    return OPERATORS[operator](a, b)


def truth(site: int, value: Any) -> Any:
    note(site, 2, value, 0)
    return value


def contains(site: int, member: Any, whole: Any) -> bool:
    found = member in whole
    kind = type(whole)
    if found:
        note(site, 0, member, member)
    elif kind is str or kind is bytes:
        note(site, 0, member, whole)
    elif kind in COLLECTIONS and len(whole) <= MAX_MEMBERS:
        for other in whole:
            note(site, 2, member, other)
    return found


def has_end(site: int, is_start: bool, text: Any, end: Any) -> Any:
    """`text.startswith(end)` or `text.endswith(end)`."""
    if type(text) is str or type(text) is bytes:
        for part in end if type(end) is tuple else (end,):
            if type(part) is type(text):
                note(site, 0, text[: len(part)] if is_start else text[-len(part) :], part)
    return text.startswith(end) if is_start else text.endswith(end)


def leave(function: Any, *arguments: Any) -> Any:
    """`os._exit`, which runs no exit hook."""
    write_trace()
    return function(*arguments)


def number_record(site: int, seen: list[Any]) -> bytes:
    head, values = (site, min(seen[1], MAX_COUNT)), seen[3:]
    if float in [type(value) for value in values]:
        values = [max(-HUGE, min(value, HUGE)) for value in values[:4]]
        return pack("=IIBB6x4d32x", *head, FLOATS, seen[0], *values)
    if max([abs(value) for value in values]) > MAX_INTEGER:
        values = [max(-MAX_INTEGER, min(value, MAX_INTEGER)) for value in values]
    return pack("=IIBB6x6q16x", *head, INTEGERS, seen[0], *values)


def text_record(site: int, seen: list[Any]) -> bytes:
    a, b = [(it if type(it) is bytes else it.encode(errors="replace"))[:MAX_TEXT] for it in seen[3:]]
    times = min(seen[1], MAX_COUNT)
    return pack("=IIBBBB4x32s32s", site, times, TEXTS, seen[0], len(a), len(b), a, b)


@register
def write_trace() -> None:
    records = [number_record(site, seen) for site, seen in numbers.items()]
    records += [text_record(site, seen) for site, seen in texts.items() if site not in numbers]
    # Each branch is also the probe of its lines.
    taken = [site for site in range(len(counts)) if counts[site]]
    words = [word for site in taken for word in (site, min(counts[site], MAX_COUNT))] + taken
    head = pack("=III", len(records), len(taken), len(taken))
    file = open("judge.trace", O_WRONLY | O_CREAT | O_TRUNC, 0o644)
    write(file, b"".join([head, *records, pack(f"={len(words)}I", *words)]))
    close(file)
