"""Reads what a model returns, in whatever shape a student would reasonably return it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from grader.results import Unreadable

# Squares and sums of anything larger could overflow when it is scored.
LARGEST = 1e100
MOST_CLUSTERS = 1000


def one_for_each_row(returned: Any, method: str, rows: int, hint: str = "") -> np.ndarray:
    values = _array(returned, method, rows)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise Unreadable(
            f"{method} should return one value for each row, but its shape is {values.shape}.{hint}"
        )
    return values


def read_values(returned: Any, rows: int, labels: Sequence[Any]) -> np.ndarray:
    """Return each row's position in `labels`, or with no labels its quantity."""
    hint = " These look like probabilities: return the likeliest label instead." if labels else ""
    values = one_for_each_row(returned, "predict", rows, hint)
    if not labels:
        return as_numbers(values, "predict")
    positions = _positions(items := values.tolist(), labels)
    if -1 in positions:
        unknown = [item for item, position in zip(items, positions, strict=True) if position < 0]
        raise Unreadable(_not_labels(unknown, labels))
    return np.array(positions, dtype=float)


def read_scores(model: Any, X: Any, labels: Sequence[Any], probabilities: bool) -> np.ndarray:
    """Return one column for each of `labels`, in their order."""
    methods = ("predict_proba",) if probabilities else ("predict_proba", "decision_function")
    if not (method := next((name for name in methods if hasattr(model, name)), "")):
        raise Unreadable(
            f"This exercise scores how sure the model is, so the model needs {' or '.join(methods)}. "
            f"The {type(model).__name__} that train returned has none."
        )
    if method == "decision_function":
        _ask_for_a_column_per_class(model)
    returned = getattr(model, method)(X)
    scores = as_numbers(_array(returned, method, len(X)), method).reshape(len(X), -1)
    classes = getattr(model, "classes_", None)
    if isinstance(returned, pd.DataFrame) and not isinstance(returned.columns, pd.RangeIndex):
        named = returned.columns.tolist()
        classes = named if len(named) > 1 and -1 not in _positions(named, labels) else classes
    single = scores.shape[1] == 1 and len(labels) == 2 and (classes is None or len(classes) == 2)
    if classes is None:
        # A lone column is for the positive class. Several are in sorted order, as scikit-learn's are.
        classes = labels[::-1] if single else sorted(labels)
    if single:
        scores = np.hstack([1 - scores if method == "predict_proba" else -scores, scores])
    columns = _positions(list(classes), labels)
    if -1 in columns or len(set(columns)) < len(columns):
        raise Unreadable(f"The model's classes_ are {_list(classes)}, but the labels are {_list(labels)}.")
    if scores.shape[1] != len(columns):
        raise Unreadable(
            f"{method} should return {len(columns)} columns, one for each class, not {scores.shape[1]}."
        )
    if probabilities and not are_probabilities(scores).all():
        raise Unreadable("predict_proba should return numbers from 0 to 1 that add up to 1 in each row.")
    ordered = np.full((len(X), len(labels)), 0.0 if method == "predict_proba" else -LARGEST)
    ordered[:, columns] = scores
    return ordered


def _ask_for_a_column_per_class(model: Any) -> None:
    """Turn off an SVC's column for each pair of classes: with three classes, the shape would hide it."""
    if getattr(model, "decision_function_shape", None) == "ovo":
        model.decision_function_shape = "ovr"
    # Through pipelines, searches and a student's own wrapper.
    held = [step for _, step in getattr(model, "steps", ())] or getattr(model, "__dict__", {}).values()
    for inner in held:
        if not isinstance(inner, type) and inner is not model and hasattr(type(inner), "decision_function"):
            _ask_for_a_column_per_class(inner)


def are_probabilities(scores: np.ndarray) -> np.ndarray:
    """Judge each row. The slack allows for probabilities that were rounded to two places."""
    slack = 0.005 * scores.shape[1] + 1e-9
    return (scores >= -1e-9).all(axis=1) & (np.abs(scores.sum(axis=1) - 1) <= slack)


def _array(returned: Any, method: str, rows: int) -> np.ndarray:
    if returned is None:
        raise Unreadable(f"{method} returned None. Is its `return` missing?")
    if hasattr(returned, "__next__"):
        returned = list(returned)
    try:
        # NumPy would turn a list of mixed labels into text.
        values = np.asarray(returned, dtype=object if isinstance(returned, list | tuple) else None)
    except ValueError:
        raise Unreadable(f"{method} returned rows of different lengths.") from None
    if values.ndim == 0 and rows == 1:
        return values.reshape(1)
    if values.ndim == 0 or len(values) != rows:
        count = f"{len(values):,}" if values.ndim else f"a single {type(returned).__name__}"
        raise Unreadable(
            f"{method} was given {rows:,} rows and should return as many values, but returned {count}."
        )
    return values


def as_numbers(values: np.ndarray, method: str) -> np.ndarray:
    try:
        numbers = values.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise Unreadable(f"{method} should return numbers, but returned {_list(values.flat[:3])}.") from None
    if bad := np.count_nonzero(~(np.abs(numbers) <= LARGEST)):
        raise Unreadable(
            f"{bad:,} of the numbers that {method} returned are missing (NaN), infinite or huge."
        )
    return numbers


def _positions(items: list[Any], labels: Sequence[Any]) -> list[int]:
    # 1, 1.0 and True are one key to a dict. "1" is added for a label 1, and 1 for a label "1".
    known: dict[Any, int] = {}
    for position, label in enumerate(labels):
        known[str(label)] = position
        with suppress(TypeError, ValueError):
            known[float(label)] = position
    known |= {label: position for position, label in enumerate(labels)}
    return [known.get(item, -1) if item.__hash__ else -1 for item in items]


def _not_labels(unknown: list[Any], labels: Sequence[Any]) -> str:
    expected = f"predict should return the labels as the data spells them: {_list(labels)}."
    if any(isinstance(item, float) and 0 < item < 1 for item in unknown):
        return f"These look like probabilities ({_list(unknown[:3])}). {expected}"
    distinct = list({repr(item): item for item in unknown[:1000]}.values())
    return f"{len(unknown):,} predictions are not labels, such as {_list(distinct[:3])}. {expected}"


def _list(items: Any) -> str:
    return ", ".join(
        repr(item.item() if isinstance(item, np.generic) else item)[:40] for item in list(items)[:12]
    )
