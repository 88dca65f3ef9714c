"""Writes a student's value as JSON and raw bytes, for `decoding.py` to rebuild in the checker.

A JSON scalar stands for itself. Anything else is a list: a tag, then its parts.
"""

import datetime
import json
import struct
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

HEADER = struct.Struct("!I")
MOST_BYTES = 256 << 20
MOST_PARTS = 3_000_000
DEEPEST = 100
# Harmless to call, so `answer = int` can be compared with `int`.
TYPES = {kind.__name__: kind for kind in (bool, int, float, str, list, tuple, set, dict, type(None))}
COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
MAPPINGS = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
CONSTANTS = {"...": ..., "NA": pd.NA, "NaT": pd.NaT}
_VIEWS = {type(getattr({}, name)()): name for name in ("keys", "values", "items")}
_SCALARS = {type(None), bool, float, str}
_BASES = (tuple, list, dict, set, frozenset, str, bytes, int, float)
_LARGEST = 1 << 63

Describe = Callable[[Any], list[Any]]


class TooLarge(ValueError):
    def __init__(self) -> None:
        super().__init__(
            f"A test can read a value of up to {MOST_BYTES >> 20} MB, in {MOST_PARTS:,} parts, nested "
            f"{DEEPEST} deep. This one is larger, or holds itself."
        )


def encode(value: Any, describe: Describe) -> bytes:
    """Return the value as bytes. An object that is not plain data is sent as `describe` describes it."""
    encoder = _Encoder(describe)
    tree = json.dumps(encoder.encode(value), check_circular=False).encode()
    if len(tree) + encoder.size > MOST_BYTES:
        raise TooLarge
    return b"".join([HEADER.pack(len(tree)), tree, *encoder.buffers])


class _Encoder:
    def __init__(self, describe: Describe) -> None:
        self.describe = describe
        self.buffers: list[bytes] = []
        self.size = self.count = self.depth = 0

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS or (kind is int and abs(value) < _LARGEST):
            return value
        self.count += 1
        self.depth += 1
        if self.count > MOST_PARTS or self.depth > DEEPEST:
            raise TooLarge
        tree = self._python(value, kind) or self._numpy(value) or self._pandas(value) or self._other(value)
        self.depth -= 1
        return tree

    def each(self, values: Collection[Any]) -> list[Any]:
        kinds = set(map(type, values))
        self.count += len(values) // 20
        if kinds <= _SCALARS or (kinds == {int} and max(map(abs, values)) < _LARGEST):
            return list(values)
        return [self.encode(value) for value in values]

    def raw(self, content: bytes) -> list[int]:
        if self.size + len(content) > MOST_BYTES:
            raise TooLarge
        self.buffers.append(content)
        self.size += len(content)
        return [self.size - len(content), self.size]

    def _python(self, value: Any, kind: type) -> list[Any] | None:
        name = kind.__name__
        if COLLECTIONS.get(name) is kind:
            return ["collection", name, self.each(value)]
        if MAPPINGS.get(name) is kind:
            return ["mapping", name, self.each(value.keys()), self.each(value.values())]
        if kind is defaultdict:
            return ["defaultdict", self.encode(value.default_factory), self.encode(dict(value))]
        if kind in _VIEWS:
            return ["view", _VIEWS[kind], self.each(value)]
        if kind is int:
            return ["int", hex(value)]
        if kind is complex:
            return ["complex", value.real, value.imag]
        if kind in (bytes, bytearray):
            return [name, self.raw(bytes(value))]
        if kind in (range, slice):
            return [name, self.each([value.start, value.stop, value.step])]
        if kind in (Decimal, Fraction):
            return [name, str(value)]
        if kind in (datetime.datetime, datetime.date, datetime.time):
            return [name, value.isoformat()]
        if kind is datetime.timedelta:
            return [name, value.days, value.seconds, value.microseconds]
        if kind is type and TYPES.get(name := value.__name__) is value:
            return ["type", name]
        if isinstance(value, PurePath):
            return ["path", str(value)]
        return next((["constant", name] for name, each in CONSTANTS.items() if each is value), None)

    def _numpy(self, value: Any) -> list[Any] | None:
        if isinstance(value, np.ma.MaskedArray):
            return ["masked", self._array(value.data), self._array(np.ma.getmaskarray(value))]
        if isinstance(value, np.matrix):
            return ["matrix", self._array(np.asarray(value))]
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value))
        if isinstance(value, np.generic):
            return ["scalar", self._array(np.asarray(value))]
        if isinstance(value, np.dtype):
            return ["dtype", self._array(np.empty(0, value))]
        if sparse.issparse(value):
            entries, is_matrix = value.tocoo(), isinstance(value, sparse.spmatrix)
            arrays = [self._array(each) for each in (entries.data, *entries.coords)]
            return ["sparse", value.format, is_matrix, [*map(int, value.shape)], arrays]
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            return ["tensor", self._array(value.detach().numpy()), value.requires_grad]
        return None

    def _array(self, array: np.ndarray) -> list[Any]:
        if array.dtype.names:
            return [
                "records",
                array.shape,
                array.dtype.names,
                [self._array(array[n]) for n in array.dtype.names],
            ]
        if array.dtype.kind not in "biufcmMSU":
            return ["objects", array.shape, self.each(array.ravel().tolist())]
        order: Any = "F" if array.flags.fnc else "C"
        return ["array", array.shape, array.dtype.str, order, self.raw(array.tobytes(order))]

    def _pandas(self, value: Any) -> list[Any] | None:
        match value:
            case pd.DataFrame():
                labels = [self.encode(value.index), self.encode(value.columns)]
                dtypes = set(value.dtypes)
                if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
                    return ["grid", *labels, self._array(value.to_numpy())]
                return ["frame", *labels, [self._column(column) for _, column in value.items()]]
            case pd.Series():
                return ["series", self.encode(value.index), self.encode(value.name), self._column(value)]
            case pd.RangeIndex():
                return ["range_index", self.encode(value.name), value.start, value.stop, value.step]
            case pd.MultiIndex():
                return [
                    "multi_index",
                    self.each(value.names),
                    self.each(value.levels),
                    self.each(value.codes),
                ]
            case pd.Index():
                frequency = value.freqstr if isinstance(value, pd.DatetimeIndex | pd.TimedeltaIndex) else None
                return ["index", self.encode(value.name), self._column(value), frequency]
            case pd.api.extensions.ExtensionArray():
                return self._extension(value)
            case pd.api.extensions.ExtensionDtype():
                return ["dtype", self._extension(pd.Series([], dtype=value).array)]
            case pd.Timestamp() | pd.Timedelta() | pd.Period() | pd.Interval():
                return ["first", self._extension(pd.array([value]))]
        return None

    def _column(self, values: Any) -> list[Any]:
        is_numpy = isinstance(values.dtype, np.dtype)
        return self._array(values.to_numpy()) if is_numpy else self._extension(values.array)

    def _extension(self, array: Any) -> list[Any]:
        match array.dtype:
            case pd.CategoricalDtype():
                return ["categorical", self._array(array.codes), self.encode(array.categories), array.ordered]
            case pd.DatetimeTZDtype():
                return ["zoned", self._array(array.tz_convert(None).to_numpy()), str(array.tz)]
            case pd.PeriodDtype():
                return ["periods", self._array(array.asi8), array.freqstr]
            case pd.IntervalDtype():
                return ["intervals", self.encode(array.left), self.encode(array.right), array.closed]
            case np.dtype():
                return ["extension", self._array(array.to_numpy()), None]
        return ["extension", self._array(np.asarray(array, dtype=object)), str(array.dtype)]

    def _other(self, value: Any) -> list[Any]:
        if isinstance(value, Image.Image):
            # One whose file was closed before it was read has no pixels, and goes as an object.
            with suppress(Exception):
                pixels = self.raw(value.tobytes())
                return ["image", value.mode, value.size, pixels, value.getpalette(), value.format]
        # A named tuple, or any other subclass of plain data, is sent as that data too.
        base: Any = next((base for base in _BASES if issubclass(type(value), base)), None)
        data = base and self.encode(str.__str__(value) if base is str else base(value))
        return ["object", self.describe(value), data]
