"""Reads, compares and shows the values that functions return.

They travel and are stored as strict JSON. What JSON lacks is an object with one key, its tag. This module is
also part of the students' client, so it imports only the standard library.
"""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

DEEPEST = 60
SHOWN_CHARACTERS = 600


def tag_of(value: Any) -> tuple[str, Any] | None:
    if isinstance(value, dict) and len(value) == 1:
        ((key, content),) = value.items()
        if isinstance(key, str) and key.startswith("$"):
            return key, content
    return None


# Not Python's own dict and set, whose cost a child could choose by sending keys that collide.
@dataclass(frozen=True)
class Set:
    items: list[Any]


@dataclass(frozen=True)
class Dict:
    keys: list[Any]
    items: list[Any]


@dataclass(frozen=True)
class Series:
    keys: list[Any]
    items: list[Any]


@dataclass(frozen=True)
class Frame:
    columns: list[Any]
    keys: list[Any]
    items: list[Any]


def decode(value: Any, depth: int = 0) -> Any:
    """Return the value that JSON stands for. Raise ValueError for anything that is not in our form."""
    if depth > DEEPEST:
        raise ValueError("nested too deeply")

    def each(items: list[Any]) -> list[Any]:
        return [decode(item, depth + 1) for item in items]

    if not isinstance(value, dict):
        return each(value) if isinstance(value, list) else value
    match tag_of(value):
        case "$float", "nan" | "inf" | "-inf" as text:
            return float(text)
        case "$int", str(text):
            return int(text, 16)
        case "$text", str(text):
            return bytes.fromhex(text).decode(errors="surrogatepass")
        case "$complex", [_, _] as parts if all(isinstance(part, int | float) for part in each(parts)):
            return complex(*each(parts))
        case "$tuple", list(items):
            return tuple(each(items))
        case "$set", list(items):
            return Set(each(items))
        case "$dict", [list(keys), list(items)] if len(keys) == len(items):
            return Dict(each(keys), each(items))
        case "$series", [list(keys), list(items)] if len(keys) == len(items):
            return Series(each(keys), each(items))
        case "$frame", [list(columns), list(keys), list(rows)] if len(keys) == len(rows) and all(
            isinstance(row, list) and len(row) == len(columns) for row in rows
        ):
            return Frame(each(columns), each(keys), each(rows))
    raise ValueError("not a value")


_Number = int | float | complex


@dataclass(frozen=True)
class Comparison:
    """When two decoded values count as the same.

    Lists, tuples and arrays are alike. A Series also matches a list of its values or a dict of its items,
    and a DataFrame a list of its rows.
    """

    tolerance: float = 1e-6
    check_index: bool = False
    check_column_order: bool = False

    def difference(self, expected: Any, returned: Any, at: str = "") -> str:
        """Return the first way in which the values differ, in words, or "" if they match."""
        kinds = {type(expected), type(returned)}
        if isinstance(expected, _Number) and isinstance(returned, _Number):
            if _close(expected, returned, self.tolerance):
                return ""
        elif kinds == {Set} or (Dict in kinds and kinds <= {Dict, Series}):
            return self._unordered(expected, returned, at)
        elif kinds <= {list, tuple, Series, Frame}:
            return self._ordered(expected, returned, at)
        elif isinstance(expected, str | None) and expected == returned:
            return ""
        return _unlike(at, show(expected), show(returned))

    def _unordered(self, expected: Any, returned: Any, at: str) -> str:
        if len(expected.items) != len(returned.items):
            if isinstance(expected, Set):
                return _unlike(at, f"{len(expected.items):,} items", f"{len(returned.items):,}")
            return _unlike(at, f"the keys {show(expected.keys)}", show(returned.keys))
        for (key, item), (their_key, theirs) in zip(_sorted(expected), _sorted(returned), strict=True):
            if self.difference(key, their_key):
                noun = "member" if isinstance(expected, Set) else "key"
                return _unlike(at, f"the {noun} {show(key)}", show(their_key))
            if found := self.difference(item, theirs, f"{at}[{show(key)}]"):
                return found
        return ""

    def _ordered(self, expected: Any, returned: Any, at: str) -> str:
        items, their_items = getattr(expected, "items", expected), getattr(returned, "items", returned)
        if len(items) != len(their_items):
            return _unlike(at, f"{len(items):,} items", f"{len(their_items):,}")
        if self._labels_count(expected, returned) and self.difference(expected.keys, returned.keys):
            return _unlike(at, f"the index {show(expected.keys)}", show(returned.keys))
        if isinstance(expected, Frame) and isinstance(returned, Frame):
            return self._cells(expected, returned, at)
        pairs = enumerate(zip(items, their_items, strict=True))
        return next(filter(None, (self.difference(*pair, f"{at}[{place}]") for place, pair in pairs)), "")

    def _labels_count(self, expected: Any, returned: Any) -> bool:
        if type(expected) is not type(returned) or not isinstance(expected, Series | Frame):
            return False
        if self.check_index or isinstance(expected, Frame):
            return self.check_index
        # A Series' labels say what its values are, unless one of the two has been renumbered.
        numbers = list(range(len(expected.keys)))
        is_reordered = sorted(expected.keys, key=_rank) == sorted(returned.keys, key=_rank)
        return is_reordered or numbers not in (expected.keys, returned.keys)

    def _cells(self, expected: Frame, returned: Frame, at: str) -> str:
        ours, theirs = (self._column_order(frame) for frame in (expected, returned))
        if self.difference([expected.columns[i] for i in ours], [returned.columns[i] for i in theirs]):
            return _unlike(at, f"the columns {show(expected.columns)}", show(returned.columns))
        for own, other in sorted(zip(ours, theirs, strict=True)):
            column, their_column = (
                [row[own] for row in expected.items],
                [row[other] for row in returned.items],
            )
            if found := self.difference(column, their_column, f"{at}[{show(expected.columns[own])}]"):
                return found
        return ""

    def _column_order(self, frame: Frame) -> list[int]:
        places = list(range(len(frame.columns)))
        return places if self.check_column_order else sorted(places, key=lambda i: _rank(frame.columns[i]))


def _unlike(at: str, expected: str, returned: str) -> str:
    return f"{f'At {at}: expected' if at else 'Expected'} {expected}, got {returned}."


def _close(expected: _Number, returned: _Number, tolerance: float) -> bool:
    if isinstance(expected, int) and isinstance(returned, int):
        return expected == returned
    try:
        if cmath.isnan(expected):
            return cmath.isnan(returned)
        return cmath.isclose(expected, returned, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:
        return False


def _sorted(value: Any) -> list[tuple[Any, Any]]:
    pairs = (
        ((item, None) for item in value.items)
        if isinstance(value, Set)
        else zip(value.keys, value.items, strict=True)
    )
    return sorted(pairs, key=lambda pair: _rank(pair[0]))


def _rank(value: Any) -> tuple[int, Any]:
    """Return a key that sorts values of mixed types."""
    if isinstance(value, int | float) and value == value:
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, list | tuple):
        return 2, [_rank(item) for item in value]
    if isinstance(value, Set):
        return 3, sorted(_rank(item) for item in value.items)
    return 4, show(value)


def show(value: Any) -> str:
    """Return the value as Python would write it, cut short."""
    text = ""
    for piece in _pieces(value):
        text += piece
        if len(text) > SHOWN_CHARACTERS:
            return text[:SHOWN_CHARACTERS] + "…"
    return text


def _pieces(value: Any) -> Iterator[str]:
    match value:
        case list():
            yield from _listed("[", value, "]")
        case tuple():
            yield from _listed("(", value, ",)" if len(value) == 1 else ")")
        case Set(items):
            yield from _listed("{", items, "}") if items else ["set()"]
        case Dict(keys, items):
            yield "{"
            for position, (key, item) in enumerate(zip(keys, items, strict=True)):
                yield from (", " if position else "", show(key), ": ")
                yield from _pieces(item)
            yield "}"
        case Series(keys, items):
            yield from ("pd.Series(", show(items), ", index=", show(keys), ")")
        case Frame(columns, _, rows):
            yield from ("pd.DataFrame(", show(rows), ", columns=", show(columns), ")")
        case int() if value.bit_length() > 2000:
            yield "a very large integer"
        case str():
            yield repr(value[: SHOWN_CHARACTERS + 1])
        case _:
            yield repr(value)


def _listed(opening: str, items: Any, closing: str) -> Iterator[str]:
    yield opening
    for position, item in enumerate(items):
        yield ", " if position else ""
        yield from _pieces(item)
    yield closing
