"""Calls a function on one case, and turns what it returns into plain JSON."""

import dataclasses
import datetime
import json
import math
import numbers
from collections import deque
from collections.abc import Iterator, Mapping, MappingView, Set
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from grader.inside import figures, loading, seeding
from grader.results import Unreadable
from grader.runs import values
from grader.sandbox import caps

MOST_VALUES = 150_000
TOO_LARGE = (
    f"The function returned too much: over {MOST_VALUES:,} values, or {caps.VALUE_BYTES // caps.MB} MB."
)


def call(args: list[Any], kwargs: dict[str, Any], visible: bool) -> bytes:
    if not visible:
        figures.stop_showing()
    args, kwargs = _build(args), {name: _build(value) for name, value in kwargs.items()}
    # A case's result must not depend on which cases ran before it in this process.
    seeding.reseed()
    try:
        reply = json.dumps(_Encoder().encode(loading.function(*args, **kwargs), 0)).encode()
    finally:
        figures.show()
    if len(reply) > caps.VALUE_BYTES:
        raise Unreadable(TOO_LARGE)
    return reply


def _build(argument: Any) -> Any:
    match values.tag_of(argument):
        case "$array", items:
            array = np.array(_build(items))
            if array.dtype == object and all(
                item is None or isinstance(item, int | float) for item in array.flat
            ):
                return array.astype(float)
            return array
        case "$series", items:
            return pd.Series(_build(items))
        case "$frame", columns:
            return pd.DataFrame(_build(columns))
        case "$tuple", items:
            return tuple(_build(items))
        case "$set", items:
            return set(_build(items))
        case "$dict", pairs:
            return dict(_build(pairs))
        case "$float", text:
            return float(text)
    if isinstance(argument, dict):
        return {key: _build(item) for key, item in argument.items()}
    return [_build(item) for item in argument] if isinstance(argument, list) else argument


class _Encoder:
    """Writes the form that `grader.runs.values` reads."""

    count = 0

    def encode(self, value: Any, depth: int) -> Any:
        self.count += 1
        if self.count > MOST_VALUES:
            raise Unreadable(TOO_LARGE)
        if depth > values.DEEPEST:
            raise Unreadable(f"The function returned a value that is nested more than {values.DEEPEST} deep.")

        def each(items: Any) -> list[Any]:
            return [self.encode(item, depth + 1) for item in items]

        match value:
            case None:
                return None
            case bool() | np.bool_():
                return bool(value)
            case _ if value is pd.NA or value is pd.NaT:
                return {"$float": "nan"}
            case np.datetime64() | datetime.date():
                return str(pd.Timestamp(value))
            case np.timedelta64() | datetime.timedelta():
                return str(pd.Timedelta(value))
            case numbers.Integral():
                return int(value) if abs(int(value)) < 1 << 63 else {"$int": hex(int(value))}
            case numbers.Real() | Decimal():
                return number if math.isfinite(number := float(value)) else {"$float": repr(number)}
            case numbers.Complex():
                return {"$complex": each([value.real, value.imag])} if value.imag else each([value.real])[0]
            case str():
                # PostgreSQL's JSON holds neither NUL nor a lone surrogate.
                return value if value.isprintable() else {"$text": value.encode(errors="surrogatepass").hex()}
            case pd.DataFrame():
                rows = value.itertuples(index=False, name=None)
                return {"$frame": [each(value.columns), each(value.index), each(map(list, rows))]}
            case pd.Series():
                return {"$series": [each(value.index), each(value)]}
            case np.ndarray():
                return each(np.asarray(value)) if value.ndim else each([np.asarray(value)[()]])[0]
            case Mapping():
                return {"$dict": [each(value.keys()), each(value.values())]}
            case tuple():
                return {"$tuple": each(value)}
            case list() | range() | deque() | MappingView() | Iterator() | pd.Index():
                return each(value)
            case pd.api.extensions.ExtensionArray():
                return each(value)
            case Set():
                return {"$set": each(value)}
            case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
                fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
                return self.encode(fields, depth)
            case _ if type(value).__module__.startswith("scipy.sparse"):
                return self.encode(value.toarray(), depth)
        raise Unreadable(
            f"The function returned a value of type {type(value).__name__}. Only plain values can be "
            "compared: numbers, text, lists, tuples, sets, dicts, and NumPy and pandas values."
        )
