"""A supervised task over split rows, and a model's answers to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from grader.results import Part

Task = Literal["binary", "multiclass", "regression"]


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows are shuffled and each index is reset. No part shares memory or categories with another."""

    task: Task
    target: str
    # The classes as the data spells them, the positive one first. Empty for regression.
    labels: tuple[Any, ...]
    features: Mapping[Part, pd.DataFrame]
    targets: Mapping[Part, pd.Series]
    train_csv: bytes


@dataclass(frozen=True, eq=False)
class Predictions:
    """One part's predictions, in the order of its rows."""

    # Positions in `Problem.labels`, or quantities. A row with no prediction holds -1, or NaN.
    values: np.ndarray
    # One column for each of `Problem.labels`, larger meaning likelier; NaN in a row with no prediction.
    scores: np.ndarray | None = None
