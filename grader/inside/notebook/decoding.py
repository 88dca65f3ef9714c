"""Rebuilds a value from `encoding.py`'s bytes, which a student's code may have written.

Only the constructors named here are ever called, so what comes out is plain data whatever went in.
"""

import datetime
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

from grader.inside.notebook.encoding import COLLECTIONS, CONSTANTS, HEADER, MAPPINGS, TYPES

# No dtype that holds pointers.
_DTYPE = re.compile(r"[<>|][biufcSU][1-9]\d{0,7}|[<>][mM]8(\[\w{1,12}\])?")
_SPARSE_FORMATS = ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")
_FROM_SCALARS: dict[str, Callable[..., Any]] = {
    "int": lambda text: int(text, 16),
    "complex": complex,
    "Decimal": Decimal,
    "Fraction": lambda text: Fraction(*map(int, text.split("/"))),
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "timedelta": datetime.timedelta,
    "path": Path,
    "type": TYPES.__getitem__,
    "constant": CONSTANTS.__getitem__,
}

# Takes an object's description, and its data if it is a subclass of plain data.
MakeProxy = Callable[[Any, Any], Any]


class Garbled(ValueError):
    def __init__(self) -> None:
        super().__init__("The notebook's value could not be copied for the test.")


def decode(content: bytes, make_proxy: MakeProxy, may_mask: Callable[[], bool]) -> Any:
    """Return the value that the bytes hold, or raise `Garbled`.

    Masked entries, and pandas' NA, are passed over by `.all()` and NumPy's assertions, so that a column of
    them equals anything. They become NaN unless `may_mask` says otherwise.
    """
    try:
        end = HEADER.size + HEADER.unpack_from(content)[0]
        decoder = _Decoder(memoryview(content)[end:], make_proxy, may_mask)
        return decoder.decode(json.loads(content[HEADER.size : end]))
    except Exception:
        raise Garbled from None


class _Decoder:
    """Each method whose name begins with `read_` rebuilds the tag of that name."""

    def __init__(self, buffer: memoryview, make_proxy: MakeProxy, may_mask: Callable[[], bool]) -> None:
        self.buffer, self.make_proxy, self.may_mask = buffer, make_proxy, may_mask

    def decode(self, tree: Any) -> Any:
        if not isinstance(tree, list | dict):
            return tree
        tag, *parts = _of(list, tree)
        return (_FROM_SCALARS.get(tag) or getattr(self, f"read_{tag}"))(*parts)

    def each(self, trees: Any) -> list[Any]:
        if {list, dict}.isdisjoint(map(type, _of(list, trees))):
            return trees
        return [self.decode(tree) for tree in trees]

    def array(self, tree: Any) -> np.ndarray:
        return _of(np.ndarray, self.decode(tree))

    def index(self, tree: Any) -> Any:
        return _of(pd.Index, self.decode(tree))

    def column(self, tree: Any) -> Any:
        return _of(np.ndarray | pd.api.extensions.ExtensionArray, self.decode(tree))

    def read_object(self, description: Any, data: Any) -> Any:
        return self.make_proxy(description, self.decode(data))

    def read_collection(self, name: str, items: Any) -> Any:
        return COLLECTIONS[name](self.each(items))

    def read_mapping(self, name: str, keys: Any, values: Any) -> Any:
        return MAPPINGS[name](dict(zip(self.each(keys), self.each(values), strict=True)))

    def read_defaultdict(self, factory: Any, items: Any) -> Any:
        made = self.decode(factory)
        return defaultdict(made if callable(made) else None, _of(dict, self.decode(items)))

    def read_view(self, name: str, trees: Any) -> Any:
        items = self.each(trees)
        if name == "values":
            return dict(enumerate(items)).values()
        return dict(items).items() if name == "items" else dict.fromkeys(items).keys()

    def read_bytes(self, span: Any) -> bytes:
        return bytes(self.buffer[slice(*span)])

    def read_bytearray(self, span: Any) -> bytearray:
        return bytearray(self.buffer[slice(*span)])

    def read_range(self, bounds: Any) -> range:
        return range(*self.each(bounds))

    def read_slice(self, bounds: Any) -> slice:
        return slice(*self.each(bounds))

    def read_array(self, shape: Any, dtype: str, order: Any, span: Any) -> np.ndarray:
        if not _DTYPE.fullmatch(dtype):
            raise ValueError(dtype)
        return np.frombuffer(self.buffer[slice(*span)], dtype).reshape(shape, order=order).copy(order)

    def read_objects(self, shape: Any, trees: Any) -> np.ndarray:
        return np.fromiter(items := self.each(trees), object, len(items)).reshape(shape)

    def read_records(self, shape: Any, names: Any, trees: Any) -> np.ndarray:
        fields = dict(zip(names, map(self.array, trees), strict=True))
        records = np.zeros(
            shape, [(name, each.dtype, each.shape[len(shape) :]) for name, each in fields.items()]
        )
        for name, each in fields.items():
            records[name] = each
        return records

    def read_scalar(self, tree: Any) -> Any:
        return self.array(tree)[()]

    def read_masked(self, data: Any, mask: Any) -> Any:
        masked: Any = np.ma.MaskedArray(self.array(data), self.array(mask))
        if not masked.mask.any() or self.may_mask():
            return masked
        return masked.astype(float if masked.dtype.kind in "biuf" else object).filled(np.nan)

    def read_matrix(self, tree: Any) -> Any:
        return self.array(tree).view(np.matrix)

    def read_dtype(self, tree: Any) -> Any:
        return self.column(tree).dtype

    def read_sparse(self, format: str, is_matrix: bool, shape: Any, trees: Any) -> Any:
        data, *coordinates = map(self.array, trees)
        # This constructor checks that every index is in range, which the other formats' do not.
        made = (sparse.coo_matrix if is_matrix else sparse.coo_array)(
            (data, tuple(coordinates)), tuple(shape)
        )
        return made.asformat(_SPARSE_FORMATS[_SPARSE_FORMATS.index(format)])

    def read_tensor(self, tree: Any, requires_grad: bool) -> Any:
        return sys.modules["torch"].tensor(self.array(tree), requires_grad=requires_grad)

    def read_image(self, mode: str, size: Any, span: Any, palette: Any, format: Any) -> Image.Image:
        pixels, (width, height) = self.read_bytes(span), size
        # Pillow allocates the picture before it counts the bytes.
        if width * height > 8 * len(pixels):
            raise ValueError(size)
        image = Image.frombytes(mode, (width, height), pixels)
        if palette:
            image.putpalette(_of(list, palette))
        image.format = _of(str | None, format)
        return image

    def read_grid(self, index: Any, columns: Any, tree: Any) -> pd.DataFrame:
        values = self.array(tree)
        return pd.DataFrame(values, self.index(index), self.index(columns), values.dtype, copy=False)

    def read_frame(self, index: Any, columns: Any, trees: Any) -> pd.DataFrame:
        rows = self.index(index)
        numbers = pd.RangeIndex(len(rows))
        series = {
            position: pd.Series(values, numbers, values.dtype, copy=False)
            for position, values in enumerate(map(self.column, trees))
        }
        frame = pd.DataFrame(series, numbers)
        frame.index, frame.columns = rows, self.index(columns)
        return frame

    def read_series(self, index: Any, name: Any, tree: Any) -> pd.Series:
        values = self.column(tree)
        return pd.Series(values, self.index(index), values.dtype, self.decode(name), copy=False)

    def read_range_index(self, name: Any, start: int, stop: int, step: int) -> pd.Index:
        return pd.RangeIndex(start, stop, step, name=self.decode(name))

    def read_multi_index(self, names: Any, levels: Any, codes: Any) -> pd.Index:
        arrays: Any = [*map(self.array, codes)]
        return pd.MultiIndex(
            [*map(self.index, levels)], arrays, names=self.each(names), verify_integrity=True
        )

    def read_index(self, name: Any, tree: Any, frequency: Any) -> pd.Index:
        values = self.column(tree)
        index: Any = pd.Index(values, dtype=values.dtype, name=self.decode(name), tupleize_cols=False)
        if frequency:
            index.freq = _of(str, frequency)
        return index

    def read_first(self, tree: Any) -> Any:
        return self.column(tree)[0]

    def read_categorical(self, codes: Any, categories: Any, ordered: bool) -> Any:
        return pd.Categorical.from_codes(self.column(codes), self.index(categories), bool(ordered))

    def read_zoned(self, tree: Any, zone: str) -> Any:
        return pd.DatetimeIndex(self.array(tree), tz="UTC").tz_convert(_of(str, zone)).array

    def read_periods(self, tree: Any, frequency: str) -> Any:
        return pd.PeriodIndex.from_ordinals(self.column(tree), freq=_of(str, frequency)).array

    def read_intervals(self, left: Any, right: Any, closed: Any) -> Any:
        return pd.arrays.IntervalArray.from_arrays(self.index(left), self.index(right), closed)

    def read_extension(self, tree: Any, dtype: Any) -> Any:
        array: Any = pd.array(self.array(tree), dtype=_of(str | None, dtype))
        if getattr(array.dtype, "na_value", None) is not pd.NA or not array.isna().any() or self.may_mask():
            return array
        return array.to_numpy(float if array.dtype.kind in "iuf" else object, na_value=np.nan)


def _of(kind: Any, value: Any) -> Any:
    if not issubclass(type(value), kind):
        raise TypeError(kind)
    return value
