"""What kind of task a target makes, and whether its classes can be learnt and scored."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from grader.data.problems import Task
from grader.data.spec import DataSpec
from grader.results import Part, Unreadable
from grader.tables.cells import label_key

MAX_CLASSES = 100
MAX_NUMBERED_CLASSES = 10
MIN_CLASS_ROWS = 3
# Pairs of classes, the positive one first, that need no `data.positive`.
PLAIN_PAIRS = [
    *(("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("y", "n")),
    *(("positive", "negative"), ("malignant", "benign")),
]


def target_of(column: pd.Series, data: DataSpec) -> pd.Series:
    """Return what students predict: the column itself, or whether it reaches `data.positive_from`."""
    if (cut := data.positive_from) is None:
        return column
    if column.dtype.kind not in "if":
        values = _some(column.dropna().drop_duplicates())
        raise Unreadable(f"`data.positive_from` needs numbers, but `{column.name}` holds {values}.")
    if not column.min() < cut <= column.max():
        raise Unreadable(
            f"`data.positive_from` must leave rows on both sides, but `{column.name}` runs from "
            f"{column.min():g} to {column.max():g}; got {cut:g}."
        )
    return (column >= cut).astype(float).where(column.notna())


def plain_positive(labels: Iterable[Any]) -> str | None:
    """Return the key of the positive class, if the classes' names settle it."""
    keys = set(map(label_key, labels))
    return next((pair[0] for pair in PLAIN_PAIRS if set(pair) == keys), None)


def task_of(target: pd.Series, data: DataSpec) -> Task:
    values = pd.Series(target.dropna().unique())
    is_numbers = target.dtype.kind in "if"
    name, count = target.name, len(values)
    if count < 2:
        raise Unreadable(f"The target `{name}` needs at least two different values, but has {count}.")
    is_quantity = is_numbers and (count > MAX_NUMBERED_CLASSES or (values % 1 != 0).any())
    inferred: Task = "binary" if count == 2 else "regression" if is_quantity else "multiclass"
    task: Task = "binary" if data.task == "anomaly" else data.task or inferred
    if task == "regression" and not is_numbers:
        raise Unreadable(f"Regression needs numbers, but `{name}` holds {_some(values)}.")
    if count != 2 and (task == "binary" or data.positive is not None):
        parameter = f"data.task: {data.task}" if data.task else "data.positive"
        raise Unreadable(f"`{parameter}` needs two classes, but `{name}` has {count}: {_some(values)}.")
    if task == "multiclass" and not 2 < count <= MAX_CLASSES:
        raise Unreadable(f"A multiclass target has 3 to {MAX_CLASSES} classes, but `{name}` has {count:,}.")
    if task == "clustering" and count > MAX_CLASSES:
        raise Unreadable(
            f"Clusters are compared with up to {MAX_CLASSES} classes, but `{name}` has {count:,}."
        )
    return task


def labels_of(targets: Mapping[Part, pd.Series], task: Task, data: DataSpec) -> tuple[Any, ...]:
    """Return the classes, the positive one first."""
    name = targets["train"].name
    for part, values in targets.items():
        if values.nunique() < 2:
            raise Unreadable(f"`{name}` has just one value in the {part} rows. Add rows or change the split.")
    if task == "regression":
        return ()
    labels = sorted(targets["train"].unique().tolist())
    for label, rows in pd.concat(targets.values()).value_counts().items():
        if rows < MIN_CLASS_ROWS or label not in labels:
            raise Unreadable(
                f"Each class needs at least {MIN_CLASS_ROWS} rows, some for training, but {label!r} in "
                f"`{name}` has {rows}{'' if label in labels else ', all hidden'}. Correct, merge or remove it"
                f"{', or set `data.task: regression`' if targets['train'].dtype.kind in 'if' else ''}."
            )
    if task != "binary":
        return tuple(labels)
    keys = [label_key(label) for label in labels]
    positive = plain_positive(labels) if data.positive is None else label_key(data.positive)
    if positive not in keys:
        given = "nothing" if data.positive is None else repr(data.positive)
        raise Unreadable(f"`data.positive` must be {labels[0]!r} or {labels[1]!r}, got {given}.")
    is_second = data.positive == str(labels[1]) or keys[0] != positive
    return tuple(labels[::-1] if is_second else labels)


def _some(values: pd.Series) -> str:
    return ", ".join(repr(value) for value in values.head(6).tolist()) + (", …" if len(values) > 6 else "")
