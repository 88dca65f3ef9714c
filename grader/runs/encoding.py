"""Writes a function's value in the JSON form that `grader.runs.values` reads.

It is also part of the students' client, so it imports only the standard library.
"""

import dataclasses
import datetime
import math
import numbers
import sys
from collections import deque
from collections.abc import Iterator, Mapping, MappingView
from collections.abc import Set as AbstractSet
from decimal import Decimal
from operator import attrgetter
from typing import Any

from grader.runs.values import DEEPEST

MOST_VALUES = 150_000
MOST_MB = 4
TOO_LARGE = f"The function returned too much: over {MOST_VALUES:,} values, or {MOST_MB} MB."


class Incomparable(ValueError):
    """The value is too large or too deep to compare, or is not plain data."""


def encode(value: Any) -> Any:
    return _Encoder().encode(value, 0)


def _is_a(value: Any, library: str, *classes: str) -> bool:
    """Return whether the value is of one of a library's classes, without importing the library."""
    module = sys.modules.get(library)
    return module is not None and any(isinstance(value, attrgetter(name)(module)) for name in classes)


class _Encoder:
    count = 0

    def encode(self, value: Any, depth: int) -> Any:
        self.count += 1
        if self.count > MOST_VALUES:
            raise Incomparable(TOO_LARGE)
        if depth > DEEPEST:
            raise Incomparable(f"The function returned a value that is nested more than {DEEPEST} deep.")

        def each(items: Any) -> list[Any]:
            return [self.encode(item, depth + 1) for item in items]

        match value:
            case None | bool():
                return value
            case _ if type(value) not in (int, float, str) and (plain := self._scalar(value)) is not None:
                return plain
            case numbers.Integral():
                return int(value) if abs(int(value)) < 1 << 63 else {"$int": hex(int(value))}
            case numbers.Real() | Decimal():
                return number if math.isfinite(number := float(value)) else {"$float": repr(number)}
            case numbers.Complex():
                return {"$complex": each([value.real, value.imag])} if value.imag else each([value.real])[0]
            case str():
                # PostgreSQL's JSON holds neither NUL nor a lone surrogate.
                return value if value.isprintable() else {"$text": value.encode(errors="surrogatepass").hex()}
            case _ if _is_a(value, "pandas", "DataFrame"):
                rows = value.itertuples(index=False, name=None)
                return {"$frame": [each(value.columns), each(value.index), each(map(list, rows))]}
            case _ if _is_a(value, "pandas", "Series"):
                return {"$series": [each(value.index), each(value)]}
            case _ if _is_a(value, "numpy", "ndarray"):
                array = sys.modules["numpy"].asarray(value)
                return each(array) if array.ndim else each([array[()]])[0]
            case Mapping():
                return {"$dict": [each(value.keys()), each(value.values())]}
            case tuple():
                return {"$tuple": each(value)}
            case list() | range() | deque() | MappingView() | Iterator():
                return each(value)
            case _ if _is_a(value, "pandas", "Index", "api.extensions.ExtensionArray"):
                return each(value)
            case AbstractSet():
                return {"$set": each(value)}
            case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
                fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
                return self.encode(fields, depth)
            case _ if type(value).__module__.startswith("scipy.sparse"):
                return self.encode(value.toarray(), depth)
        raise Incomparable(
            f"The function returned a value of type {type(value).__name__}. Only plain values can be "
            "compared: numbers, text, lists, tuples, sets, dicts, and NumPy and pandas values."
        )

    def _scalar(self, value: Any) -> Any:
        """Return the form of a library's truth value, gap, time or duration, or None for anything else."""
        if _is_a(value, "numpy", "bool_"):
            return bool(value)
        if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
            return {"$float": "nan"}
        if isinstance(value, datetime.date) or _is_a(value, "numpy", "datetime64"):
            return str(pandas.Timestamp(value) if pandas else datetime.datetime.fromisoformat(str(value)))
        if isinstance(value, datetime.timedelta) or _is_a(value, "numpy", "timedelta64"):
            return str(pandas.Timedelta(value) if pandas else value)
        return None
