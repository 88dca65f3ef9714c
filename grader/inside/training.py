"""Trains a student's model and predicts with it.

Predictions go back as a table of float64: a row's value, then its score for each label if scores are wanted.
"""

import math
import re
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from grader.data.problems import Inputs, take
from grader.inside import channel, figures, loading, unsupervised
from grader.inside.predictions import read_scores, read_values
from grader.results import Unreadable
from grader.runs.programs import Program
from grader.sandbox.wire import Kind

EXPECTED = "expected_score"
_SCALING = re.compile(r"Scaler|scale\(|\.std\(")


@dataclass
class Predictor:
    labels: Sequence[Any]
    scores: str
    seconds: float = 0
    task: Literal["supervised", "clustering", "anomaly"] = "supervised"
    model: Any = None
    training: Any = None
    clusters: dict[Any, int] = field(default_factory=dict)

    @property
    def columns(self) -> int:
        return 1 if self.scores == "none" else 1 + len(self.labels)

    def table(self, X: Inputs) -> np.ndarray:
        # Copies, since students' code often changes its argument in place.
        if self.task == "clustering":
            values = unsupervised.read_clusters(self.model, X.copy(), self.training, self.clusters)
        elif self.task == "anomaly":
            values = unsupervised.read_anomalies(self.model, X.copy())
        else:
            values = read_values(self.model.predict(X.copy()), len(X), self.labels)
        if self.scores == "none":
            return values[:, None]
        if self.task == "anomaly":
            return np.column_stack([values, unsupervised.read_anomaly_scores(self.model, X.copy())])
        scores = read_scores(self.model, X.copy(), self.labels, self.scores == "probabilities")
        return np.column_stack([values, scores])


_predictor: Predictor
_mentions_scaling = False


def load(program: Program, predictor: Predictor, only_needed: bool) -> None:
    global _predictor, _mentions_scaling
    _predictor, _mentions_scaling = predictor, bool(_SCALING.search(program.text))
    loading.load(program, "train", forgiving=True, only_for=("train", EXPECTED) if only_needed else ())


def fit(X: Inputs, *y: Any) -> None:
    """Call `train`, with `y` unless the task hides it."""
    channel.send(Kind.AT, "train")
    model = loading.function(X.copy(), *(each.copy() for each in y))
    if model is None:
        raise Unreadable("train returned None. End it with `return model`, where the model has been fitted.")
    if isinstance(model, type):
        raise Unreadable(f"train returned the class {model.__name__} itself. Return a fitted instance of it.")
    methods = ("predict", "fit_predict") if _predictor.task == "clustering" else ("predict",)
    if not any(callable(getattr(model, name, None)) for name in methods):
        advice = " Make it with novelty=True." if hasattr(model, "novelty") else ""
        raise Unreadable(
            f"train should return a model with a predict method, but returned a value of type "
            f"{type(model).__name__}.{advice}"
        )
    _predictor.model, _predictor.training = model, X


def train(X: Inputs, *y: Any) -> bytes:
    """Fit the model, and return its predictions for the training rows."""
    try:
        fit(X, *y)
        channel.send(Kind.AT, "predict")
        table = _predictor.table(X)
        if y and _mentions_scaling and _was_fitted_on_scaled_rows(_predictor.model, X, y[0]):
            channel.send(
                Kind.NOTE,
                "The model does far better on scaled rows than on the rows that it is given, so it was "
                "probably fitted on scaled rows and its scaler left outside. Return both as one model, as in "
                "make_pipeline(StandardScaler(), model).fit(X, y).",
            )
        return table.tobytes()
    finally:
        figures.show()
        figures.stop_showing()


def _was_fitted_on_scaled_rows(model: Any, X: Inputs, y: Any) -> bool:
    if hasattr(model, "steps") or not type(model).__module__.startswith("sklearn."):
        return False
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        X, y = pd.DataFrame(X), y[:300]
        scaled = [(X - X.mean()) / X.std(), (X - X.min()) / (X.max() - X.min())]
        best = max(model.score(each.fillna(0)[:300], y) for each in scaled)
        return bool(best > 0 and 1 - best + 0.02 < 0.7 * (1 - model.score(X[:300], y)))
    return False


def expected_score() -> bytes:
    """Return the score that the student expects, from the model or else the top level, or NaN."""
    stated = getattr(_predictor.model, EXPECTED, loading.namespace.get(EXPECTED))
    try:
        value = math.nan if stated is None else np.asarray(stated, float).item()
    except (TypeError, ValueError):
        raise Unreadable(
            f"`{EXPECTED}` must be one number, such as the mean of your cross-validation's scores."
        ) from None
    return np.float64(value).tobytes()


def predict(X: Inputs) -> bytes:
    return _predictor.table(X).tobytes()


def predict_what_it_can(X: Inputs) -> bytes:
    """Halve any batch that fails, so that a row which the model cannot predict loses only itself."""
    table = np.full((len(X), _predictor.columns), np.nan)
    deadline = time.process_time() + 0.6 * _predictor.seconds
    batches = [(0, len(X))]
    # Largest first, so that as few rows as possible are left if time runs out.
    for start, stop in batches:
        if time.process_time() > deadline:
            break
        try:
            table[start:stop] = _predictor.table(
                X if stop - start == len(X) else take(X, np.arange(start, stop))
            )
        except BaseException:
            if stop - start > 1:
                batches += [(start, (start + stop) // 2), ((start + stop) // 2, stop)]
    return table.tobytes()
