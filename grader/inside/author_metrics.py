"""Calls an author's `score(y_true, y_pred)` on sets of rows, on constant guesses and on resamples."""

import inspect
import math
import numbers
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from grader.inside import loading
from grader.marking.intervals import resamples
from grader.marking.measures import BASELINE, RESAMPLED, SPREAD_FACTOR, VALUE
from grader.results import Unreadable


def evaluate(
    y_true: pd.Series,
    y_pred: pd.Series | pd.DataFrame,
    X: pd.DataFrame,
    constants: Sequence[Any],
    subsets: Sequence[np.ndarray],
    count: int,
    higher_is_better: bool,
) -> bytes:
    """Return a row of float64 for each subset, with NaN where the metric is not defined."""
    takes_features = "X" in inspect.signature(loading.function).parameters

    def score(predicted: pd.Series | pd.DataFrame, rows: np.ndarray) -> float:
        def taken(table: Any) -> Any:
            return table.take(rows).reset_index(drop=True)

        value = loading.function(
            taken(y_true), taken(predicted), **({"X": taken(X)} if takes_features else {})
        )
        if not isinstance(value, numbers.Real):
            raise Unreadable(f"`score` must return one number, but returned a {type(value).__name__}.")
        return float(value) if abs(float(value)) < 1e100 else math.nan

    def score_or_nan(predicted: pd.Series | pd.DataFrame, rows: np.ndarray) -> float:
        # A group or a resample may lack a class.
        with suppress(Exception):
            return score(predicted, rows)
        return math.nan

    guesses = [_like(y_pred, constant) for constant in constants]
    table = np.full((len(subsets), RESAMPLED + count), np.nan)
    with warnings.catch_warnings(action="ignore"):
        for found, rows in zip(table, subsets, strict=True):
            if len(rows):
                found[VALUE] = (score if rows is subsets[0] else score_or_nan)(y_pred, rows)
                best = np.fmax if higher_is_better else np.fmin
                found[BASELINE] = best.reduce([score_or_nan(guess, rows) for guess in guesses])
                draws, found[SPREAD_FACTOR] = resamples(len(rows), count)
                found[RESAMPLED:] = [score_or_nan(y_pred, rows[draw]) for draw in draws]
    return table.tobytes()


def _like(y_pred: pd.Series | pd.DataFrame, constant: Any) -> pd.Series | pd.DataFrame:
    values = [constant] * len(y_pred)
    return (
        pd.Series(values) if isinstance(y_pred, pd.Series) else pd.DataFrame(values, columns=y_pred.columns)
    )
