"""How a table was read: each column's type, gaps and values."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pandas as pd

from grader.data.handouts import PREVIEW_ROWS
from grader.data.spec import DataSpec
from grader.data.targets import MAX_CLASSES, plain_positive, task_of
from grader.results import Unreadable
from grader.tables.cells import label_key
from grader.tables.columns import type_of
from grader.trials.findings import Column, Profile

BANDS = 10
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key|index|no|number)\.?$)|[a-z]I[dD]$")


def profile(table: pd.DataFrame, progress: Callable[[float], object]) -> Profile:
    columns = []
    for index, (_, cells) in enumerate(table.items()):
        progress(index / table.shape[1])
        columns.append(_column(cells))
    # Rows that differ only in their id are duplicates all the same.
    compared = [column.name for column in columns if not column.is_id_like] or list(table.columns)
    return Profile(
        rows=len(table),
        duplicates=int(pd.util.hash_pandas_object(table[compared], index=False).duplicated().sum()),
        columns=columns,
        preview=[[_spelt(cell)[:60] for cell in row] for row in table.head(PREVIEW_ROWS).itertuples(False)],
    )


def _column(cells: pd.Series) -> Column:
    kind, counts = type_of(cells), cells.value_counts(sort=False)
    is_banded = kind == "number" and len(counts) > MAX_CLASSES
    if kind in ("number", "date"):
        examples = f"{_spelt(counts.index.min(), 6)} to {_spelt(counts.index.max(), 6)}"
    else:
        examples = ", ".join(str(value)[:30] for value in counts.nlargest(4).index)
        examples += ", …" * (len(counts) > 4)
    few = counts.sort_index() if len(counts) <= MAX_CLASSES else counts.head(0)
    task = ""
    with suppress(Unreadable):
        task = task_of(pd.Series(counts.index), DataSpec(file="table", target="target"))
    return Column(
        name=str(cells.name),
        type=kind,
        gaps=int(cells.isna().sum()),
        distinct=len(counts),
        examples=examples,
        counts=_bands(cells.dropna()) if is_banded else {_spelt(value): rows for value, rows in few.items()},
        is_banded=is_banded,
        is_id_like=_is_id_like(cells, kind, len(counts)),
        task=task,
        positive=_positive(counts) if task == "binary" else "",
    )


def _spelt(cell: object, digits: int = 15) -> str:
    return ("" if np.isnan(cell) else f"{cell:.{digits}g}") if isinstance(cell, float) else str(cell)


def _bands(numbers: pd.Series) -> dict[str, int]:
    edges = np.unique(np.linspace(numbers.min(), numbers.max(), BANDS + 1))
    rows = np.histogram(numbers, edges)[0]
    return {f"{low:g} to {high:g}": int(n) for (low, high), n in zip(pairwise(edges), rows, strict=True)}


def _positive(counts: pd.Series) -> str:
    """Return the positive class: by the classes' names, or else the rarer."""
    plain = plain_positive(counts.index)
    return _spelt(next((label for label in counts.index if label_key(label) == plain), counts.idxmin()))


def _is_id_like(cells: pd.Series, kind: str, distinct: int) -> bool:
    """Return whether nearly every row has its own value, which is a name or a counter and no measurement."""
    filled = cells.dropna()
    if kind == "date" or distinct < max(0.95 * len(filled), 10):
        return False
    if kind != "number":
        return bool(filled.head(200).str.count(r"\S+").mean() <= 3)
    if (filled % 1 != 0).any():
        return False
    is_counter = filled.is_monotonic_increasing or float(filled.max()) - float(filled.min()) < 2 * distinct
    return is_counter or bool(ID_NAME.search(str(cells.name)))
