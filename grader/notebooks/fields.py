"""Checks the names and points that either markup gives to questions."""

from collections.abc import Collection
from typing import Any

from grader.notebooks.cells import CellError, NotebookCell
from grader.notebooks.homework import MOST_POINTS


def read_points(cell: NotebookCell, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MOST_POINTS:
        raise CellError(cell, f"`points` must be a number from 0 to {MOST_POINTS:,}.")
    return float(value)


def read_name(cell: NotebookCell, value: Any, key: str, used: Collection[str]) -> str:
    name = str(value).strip() if isinstance(value, str | int | float) else ""
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise CellError(cell, f"the question needs a `{key}`, of up to 100 characters.")
    if name in used:
        raise CellError(cell, f"an earlier question is also named `{name}`.")
    return name
