"""A data set's columns: found by name, stored in three plain types, and typed as a student will read them."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.data.spec import DataSpec, SplitSpec
from grader.results import Part, Unreadable
from grader.tables.cells import ISO_DATE, find_name

# Stands for a row's picture or other array, which is then its only feature.
ARRAY_COLUMN = "(array)"


@dataclass(frozen=True)
class Roles:
    """What each column is for, under the table's own spelling of its name."""

    target: str
    id: str | None
    # The column that the split is by, whichever way.
    split: str | None
    features: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, data: DataSpec, split: SplitSpec) -> "Roles":
        target = find_name(table, data.target, "data.target")
        identifier = find_name(table, data.id, "data.id") if data.id else None
        way = split.way
        by = find_name(table, getattr(split, way), f"split.{way}") if way else None
        if by == target:
            raise Unreadable(f"`split.{way}` cannot be the target, `{target}`.")
        others = {target, identifier, None if split.time else by}
        others |= {find_name(table, name, "data.drop") for name in data.drop}
        features = [name for name in table.columns if name not in others]
        if ARRAY_COLUMN in features:
            features = [ARRAY_COLUMN]
        if not features:
            raise Unreadable("The data has no features: every column is the target, the id or left out.")
        return cls(target, identifier, by, features)


def plain_table(table: pd.DataFrame) -> pd.DataFrame:
    """Return every column as int64, float64 or text, whatever a reader or a generator made of it."""
    names = [str(name) for name in table.columns]
    if table.empty or len(set(names)) < len(names) or not all(names):
        raise Unreadable("The data needs at least one row, and a different name for each column.")
    columns = (column.reset_index(drop=True).infer_objects() for _, column in table.items())
    return pd.DataFrame(dict(zip(names, map(_plain, columns), strict=True)), copy=False)


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if column.dtype.kind in "iu" and not column.hasnans and column.max() < 2**63:
        return column.astype(np.int64)
    if column.dtype.kind in "if" or (column.dtype.kind == "u" and column.hasnans):
        if np.isinf(numbers := column.astype(np.float64)).any():
            raise Unreadable(f"Column `{column.name}` holds an infinite value.")
        return numbers
    codes, values = pd.factorize(column)
    return text_column(codes, values.astype(str).tolist())


def text_column(codes: np.ndarray, texts: list[str]) -> pd.Series:
    """Return the texts at these positions, with a gap for -1."""
    return pd.Series(np.array([*(text or np.nan for text in texts), np.nan], object)[codes])


def is_dates(column: pd.Series) -> bool:
    values = column.dropna().head(20).tolist()
    return bool(values) and all(isinstance(value, str) and ISO_DATE.fullmatch(value) for value in values)


def is_categories(column: pd.Series) -> bool:
    """Return whether a column holds short texts that repeat, unlike names, sentences and dates."""
    if column.dtype.kind in "if" or is_dates(column):
        return False
    counts = column.value_counts()
    repeats = len(counts) * 2 <= counts.sum() and (counts == 1).sum() <= max(counts.sum() / 10, 3)
    words = np.array([len(str(text).split()) for text in counts.index[:200]])
    return bool(repeats and (len(counts) <= 12 or words.mean() <= 3))


def type_of(column: pd.Series) -> str:
    if column.dtype.kind in "iuf":
        return "number"
    return "date" if is_dates(column) else "category" if is_categories(column) else "text"


def to_csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, lineterminator="\n").encode()


def as_students_read(
    column: pd.Series, rows: Mapping[Part, np.ndarray], *, is_target: bool = False, is_text: bool = False
) -> dict[Part, pd.Series]:
    """Return each part of a column, as `pandas.read_csv` would give it.

    The training rows set the type, so that it tells nothing about hidden rows. A hidden part departs from
    it only where its own values do not fit, as when whole numbers have a gap. Codes such as 042 and
    42, which pandas would merge, stay text, as does a column that `is_text`.
    """
    parts = {part: column.take(positions).reset_index(drop=True) for part, positions in rows.items()}
    if column.dtype.kind == "i":
        return parts
    if column.dtype.kind == "f":
        whole = {part: ((cells % 1 == 0) & (cells.abs() < 2**53)).all() for part, cells in parts.items()}
        return {
            part: cells.astype(np.int64) if whole["train"] and whole[part] else cells
            for part, cells in parts.items()
        }
    # To pandas "None" is a gap, but a class may be called that.
    options: dict[str, Any] = {"na_filter": not is_target}
    if is_text or _has_codes_that_merge(column):
        options["dtype"] = str
    train = _reread(parts["train"], options)
    if pd.api.types.infer_dtype(train) == "string":
        options["dtype"] = str
    return {part: train if part == "train" else _reread(cells, options) for part, cells in parts.items()}


def _has_codes_that_merge(column: pd.Series) -> bool:
    if not all(text.isdigit() for text in column.head(20).dropna()):
        return False
    texts = column.dropna().unique()
    return all(text.isdigit() for text in texts) and len({text.lstrip("0") for text in texts}) < len(texts)


def _reread(cells: pd.Series, options: dict[str, Any]) -> pd.Series:
    codes, texts = pd.factorize(cells, use_na_sentinel=False)
    written = io.BytesIO(to_csv(pd.DataFrame({"row": 0, "text": texts})))
    values = pd.read_csv(written, low_memory=False, **options)["text"]
    return values.take(codes).reset_index(drop=True).rename(cells.name)
