"""Keeps a forecast from using rows that are later than the one it is for.

A call for each step would be far too slow for honest models, so they predict a whole part at once. A second
copy of the model, in a process that is never shown a later row, must then give the same predictions at steps
that are drawn in secret. A model that does not is asked for one step at a time.
"""

from collections.abc import Callable, Iterator

import numpy as np

from grader.data.problems import Inputs, take
from grader.runs.batches import Batch
from grader.sandbox import Stopped

CHECKED_STEPS = 32
# How many earlier steps go with a checked one. The fewest that give the same predictions are the quickest.
HISTORIES = (0, 8, 32, 400, np.inf)
# Of the spread of the predictions. Sums come out a little differently in batches of different sizes.
TOLERANCE = 1e-4
Predict = Callable[[Inputs], np.ndarray]


def _agree(first: np.ndarray, second: np.ndarray, whole: np.ndarray) -> bool:
    spread = np.nan_to_num(whole).std(axis=0)
    return bool(np.isclose(first, second, rtol=1e-6, atol=TOLERANCE * spread + 1e-12, equal_nan=True).all())


def _up_to(predict: Predict, batch: Batch, step: int, history: float) -> tuple[np.ndarray, np.ndarray]:
    """Return where a step's rows stand, and their predictions when they follow `history` earlier steps."""
    assert batch.steps is not None
    start, own, stop = np.searchsorted(batch.steps, [step - history, step, step + 1])
    return np.arange(own, stop), predict(take(batch.inputs, np.arange(start, stop)))[own - start :]


def _own_steps(batch: Batch) -> np.ndarray:
    assert batch.steps is not None
    return np.unique(batch.steps[batch.own])


class LookAheadCheck:
    """Asks a fresh copy of the model about one part and then the next, always moving forward in time."""

    def __init__(self, predict: Predict, rng: np.random.Generator) -> None:
        self.predict, self.rng = predict, rng
        # Each is given up at its first disagreement, so that a model gets few second tries in all.
        self.histories = list(HISTORIES)

    def confirms(self, batch: Batch, table: np.ndarray) -> bool:
        for step in np.sort(self.rng.permutation(_own_steps(batch))[:CHECKED_STEPS]):
            while self.histories and not self._confirms_step(batch, table, step):
                del self.histories[0]
        return bool(self.histories)

    def _confirms_step(self, batch: Batch, table: np.ndarray, step: int) -> bool:
        try:
            rows, predicted = _up_to(self.predict, batch, step, self.histories[0])
        except Stopped:
            return False
        return _agree(predicted, table[rows], table)


def step_by_step(predict: Predict, batch: Batch) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield where each step's rows stand, and what is predicted for them from the rows up to that step."""
    return (_up_to(predict, batch, step, np.inf) for step in _own_steps(batch))


def looks_ahead_in_training(predict: Predict, inputs: Inputs, steps: np.ndarray, table: np.ndarray) -> bool:
    """Return whether removing later training rows changes a prediction. That earns only a warning."""
    ordered = np.sort(steps)
    last = int(ordered[min(len(ordered) // 2, 2000)])
    for step in (last, last + 1, last + 2):
        rows = np.flatnonzero(steps <= step)
        try:
            predicted = predict(take(inputs, rows))
        except Stopped:
            return False
        if not _agree(predicted[steps[rows] == step], table[steps == step], table):
            return True
    return False
