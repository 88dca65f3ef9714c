"""A task over split rows, and a model's answers to it."""

import io
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from grader.results import Part
from grader.tables.cells import find_name
from grader.tables.columns import to_csv

Task = Literal["binary", "multiclass", "regression", "clustering"]
# What `train` and `predict` are given.
Inputs = pd.DataFrame | np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows are shuffled and each index is reset. No part shares memory or categories with another."""

    task: Task
    target: str
    # The classes as the data spells them, the positive one first. Empty for regression.
    labels: tuple[Any, ...]
    features: Mapping[Part, pd.DataFrame]
    targets: Mapping[Part, pd.Series]
    _: KW_ONLY
    # False for clustering and anomaly detection, where the training rows' labels are hidden too.
    supervised: bool = True
    # The columns that students do not get: the id, the group and those dropped.
    withheld: Mapping[Part, pd.DataFrame] = field(default_factory=dict)
    # In a split by time, each row's position among the distinct times. In one by group, its group's number.
    steps: Mapping[Part, np.ndarray] = field(default_factory=dict)
    groups: Mapping[Part, np.ndarray] = field(default_factory=dict)
    # Pictures or other arrays, which a model is given in place of `features`.
    arrays: Mapping[Part, np.ndarray] = field(default_factory=dict)
    # Seeds the choices that students must not foresee.
    secret: int = 0

    def inputs(self, part: Part) -> Inputs:
        return self.arrays[part] if self.arrays else self.features[part]

    def take(self, rows: Mapping[Part, np.ndarray]) -> Self:
        """Return the problem with only these rows of these parts, and the other parts whole."""
        taken: dict[str, Any] = {
            name: {
                part: take(whole, rows[part]) if part in rows else whole
                for part, whole in getattr(self, name).items()
            }
            for name in ("features", "targets", "withheld", "steps", "groups", "arrays")
        }
        return replace(self, **taken)

    def column(self, name: str, key: str) -> dict[Part, pd.Series]:
        """Return each part of a column, a feature or not. `key` is where the author named it."""
        sources = (self.features, self.withheld) if self.withheld else (self.features,)
        name = find_name([each for source in sources for each in source["train"]], name, key)
        return next({part: rows[part][name] for part in rows} for rows in sources if name in rows["train"])

    @cached_property
    def truths(self) -> dict[Part, np.ndarray]:
        """Each row's position in `labels`, or its quantity."""
        classes = pd.Index(self.labels)
        return {
            part: classes.get_indexer(target) if self.labels else target.to_numpy(float)
            for part, target in self.targets.items()
        }

    @cached_property
    def training_arguments(self) -> tuple[Any, ...]:
        """What `train` is called with."""
        y = self.targets["train"]
        return (self.inputs("train"), np.array(y.tolist()) if self.arrays else y)[: 1 + self.supervised]

    @property
    def train_filename(self) -> str:
        return "train.npz" if self.arrays else "train.csv"

    @cached_property
    def train_file(self) -> bytes:
        """The training rows, as students download them."""
        if self.arrays:
            return to_npz(**dict(zip("Xy", self.training_arguments, strict=False)))
        return to_csv(pd.concat(self.training_arguments, axis=1))


def to_npz(**arrays: Any) -> bytes:
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def join(inputs: list[Any]) -> Inputs:
    return (
        np.concatenate(inputs) if isinstance(inputs[0], np.ndarray) else pd.concat(inputs, ignore_index=True)
    )


def take(inputs: Inputs, rows: np.ndarray) -> Inputs:
    return inputs[rows] if isinstance(inputs, np.ndarray) else inputs.take(rows).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Predictions:
    """One part's predictions, in the order of its rows, with all else that its score needs of the run."""

    # Positions in `Problem.labels`, clusters' numbers or quantities. A row with none holds -1, or NaN.
    values: np.ndarray
    # One column for each of `Problem.labels`, larger meaning likelier; NaN in a row with no prediction.
    scores: np.ndarray | None = None
    # The values for the training rows, when they came unannounced among this part's.
    training: np.ndarray | None = None
    # The score that the student expects on unseen rows.
    expected: float | None = None
    # What the author's `metric.py` made of these predictions, by criterion. See `grader.runs.author_metrics`.
    measured: Mapping[str, np.ndarray] = field(default_factory=dict)
    # For a file made before rows were added: True for each row that it could predict. Only those count.
    covered: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> Self:
        scores = None if self.scores is None else self.scores[rows]
        return replace(self, values=self.values[rows], scores=scores, covered=None)
