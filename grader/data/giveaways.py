"""Finds columns that predict the target too well to be honest measurements."""

import numpy as np
import pandas as pd

from grader.data.problems import Problem
from grader.results import PARTS
from grader.tables.columns import is_categories

MOST_ROWS = 5000
# The share of a guess's error that a column may leave. The best iris measurement leaves 6%, and the best
# Wisconsin one about 16%. A code or flag that follows the target is suspect sooner than a measurement.
MEASUREMENT_LEAVES = 0.04
CODE_LEAVES = 0.12


def giveaways(problem: Problem) -> list[str]:
    """Return columns from which a rule that is learnt on the training rows holds on the hidden rows too."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor  # Large, and seldom needed.

    features = pd.concat([problem.features[part].head(MOST_ROWS) for part in PARTS])
    target = pd.concat([problem.targets[part].head(MOST_ROWS) for part in PARTS])
    is_train = np.arange(len(target)) < min(len(problem.targets["train"]), MOST_ROWS)
    classes = len(problem.labels)
    actual = pd.factorize(target)[0] if classes else target.to_numpy(float)
    found = []
    for name, column in features.items():
        # Ranks serve for numbers, dates and text alike, and put gaps at one end.
        ranks = pd.factorize(column, sort=True)[0][:, None]
        is_code = is_categories(column) or column.nunique() <= 2 * classes
        tree = (
            DecisionTreeClassifier(max_leaf_nodes=None if is_code else 2 * classes, class_weight="balanced")
            if classes
            else DecisionTreeRegressor(max_leaf_nodes=64)
        )
        predicted = tree.fit(ranks[is_train], actual[is_train]).predict(ranks)
        # A few hidden rows can all be right by luck, so the training rows must agree.
        left = max(_error_left(actual[rows], predicted[rows], classes) for rows in (is_train, ~is_train))
        if left <= (CODE_LEAVES if is_code and classes else MEASUREMENT_LEAVES):
            found.append(str(name))
    return found


def _error_left(actual: np.ndarray, predicted: np.ndarray, classes: int) -> float:
    """Return the share of a guess's error that is left: 0 for perfect predictions."""
    if not np.ptp(actual):
        return 1.0
    if not classes:
        return float(np.mean((actual - predicted) ** 2) / actual.var())
    missed = [np.mean(predicted[actual == label] != label) for label in np.unique(actual)]
    return float(np.mean(missed)) / (1 - 1 / classes)
