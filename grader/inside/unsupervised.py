"""Reads the clusters and the anomalies that a model finds, in scikit-learn's conventions."""

from typing import Any

import numpy as np

from grader.data.problems import Inputs, join
from grader.inside.predictions import MOST_CLUSTERS, as_numbers, one_for_each_row
from grader.results import Unreadable


def read_clusters(model: Any, X: Inputs, training: Inputs, numbers: dict[Any, int]) -> np.ndarray:
    """Return each row's cluster. `numbers` gives each cluster's name its number, and is added to."""
    if hasattr(model, "predict"):
        names = one_for_each_row(model.predict(X), "predict", len(X))
    else:
        # Such models place no new rows, so they are fitted again, at the density that they were tuned for.
        rows = X if X.shape == training.shape and np.array_equal(X, training) else join([training, X])
        names = one_for_each_row(model.fit_predict(rows), "fit_predict", len(rows))[-len(X) :]
    values = [numbers.setdefault(str(name), len(numbers)) for name in names.tolist()]
    if len(numbers) > MOST_CLUSTERS:
        raise Unreadable(f"predict should name each row's cluster, but gave over {MOST_CLUSTERS:,} values.")
    return np.array(values, dtype=float)


def read_anomalies(model: Any, X: Inputs) -> np.ndarray:
    """Return 0, the position of the positive class, for an anomaly, and 1 for any other row."""
    flags = one_for_each_row(model.predict(X), "predict", len(X)).tolist()
    if all(isinstance(flag, bool | np.bool_) for flag in flags):
        return 1 - np.array(flags, dtype=float)
    if not all(flag in (-1, 1) for flag in flags):
        raise Unreadable(
            "predict should return -1 for an anomaly and 1 for any other row, as scikit-learn's detectors "
            "do; or True for an anomaly and False for any other row."
        )
    return (np.array(flags) == 1).astype(float)


def read_anomaly_scores(model: Any, X: Inputs) -> np.ndarray:
    """Return a column in which anomalies score high, and its negative."""
    if not (
        method := next((name for name in ("score_samples", "decision_function") if hasattr(model, name)), "")
    ):
        raise Unreadable(
            "This exercise ranks rows by how unusual they are, so the model needs score_samples or "
            "decision_function, with lower values for anomalies."
        )
    usual = as_numbers(one_for_each_row(getattr(model, method)(X), method, len(X)), method)
    return np.column_stack([-usual, usual])
