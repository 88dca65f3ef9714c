"""Trains a student's model and predicts with it.

Predictions go back as a table of float64: a row's value, then its score for each label if scores are wanted.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.inside import channel, figures, loading
from grader.inside.predictions import read_scores, read_values
from grader.results import Unreadable
from grader.runs.programs import Program
from grader.sandbox.wire import Kind


@dataclass
class Predictor:
    labels: Sequence[Any]
    scores: str
    seconds: float = 0
    model: Any = None

    def table(self, X: pd.DataFrame) -> np.ndarray:
        # Copies, since students' code often changes its argument in place.
        values = read_values(self.model.predict(X.copy()), len(X), self.labels)
        if self.scores == "none":
            return values[:, None]
        scores = read_scores(self.model, X.copy(), self.labels, self.scores == "probabilities")
        return np.column_stack([values, scores])


_predictor: Predictor


def load(program: Program, labels: Sequence[Any], scores: str, seconds: float) -> None:
    global _predictor
    _predictor = Predictor(labels, scores, seconds)
    loading.load(program, "train", forgiving=True)


def train(X: pd.DataFrame, y: pd.Series) -> bytes:
    try:
        channel.send(Kind.AT, "train")
        model = loading.function(X.copy(), y)
        if model is None:
            raise Unreadable(
                "train returned None. End it with `return model`, where the model has been fitted."
            )
        if isinstance(model, type):
            raise Unreadable(
                f"train returned the class {model.__name__} itself. Return a fitted instance of it."
            )
        if not callable(getattr(model, "predict", None)):
            raise Unreadable(
                f"train should return a model with a predict method, but returned a value of type "
                f"{type(model).__name__}."
            )
        _predictor.model = model
        channel.send(Kind.AT, "predict")
        return _predictor.table(X).tobytes()
    finally:
        figures.show()
        figures.stop_showing()


def predict(X: pd.DataFrame) -> bytes:
    return _predictor.table(X).tobytes()


def predict_what_it_can(X: pd.DataFrame) -> bytes:
    """Halves any batch that fails, so that a row which the model cannot predict loses only itself."""
    columns = 1 if _predictor.scores == "none" else 1 + len(_predictor.labels)
    table = np.full((len(X), columns), np.nan)
    deadline = time.process_time() + 0.6 * _predictor.seconds
    batches = [(0, len(X))]
    # Largest first, so that as few rows as possible are left if time runs out.
    for start, stop in batches:
        if time.process_time() > deadline:
            break
        try:
            batch = X if stop - start == len(X) else X.iloc[start:stop].reset_index(drop=True)
            table[start:stop] = _predictor.table(batch)
        except BaseException:
            if stop - start > 1:
                batches += [(start, (start + stop) // 2), ((start + stop) // 2, stop)]
    return table.tobytes()
