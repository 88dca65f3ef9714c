"""Signs, for a person to judge, that entries were copied or that code looked its answers up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grader.data.problems import Problem
from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import METRICS, Metric
from grader.marking.outcomes import Outcomes

COMPARED_CELLS = 8000
# The squared distance between two entries, as a share of that from the nearer of them to the truth.
ALIKE_CLASSES, ALIKE_NUMBERS = 0.05, 0.001
# Trained on noise, an honest model points the right way about one time in three.
SHUFFLES = 5
# How many times nearer to a perfect score than the next team a leader must be.
FAR_AHEAD = 4


def alike(entries: Iterable[Outcomes]) -> np.ndarray:
    """For each two entries, whether they make nearly the same mistakes. Being right together is no sign."""
    rows, share = [], ALIKE_NUMBERS
    for outcomes in entries:
        rows.append(_mistakes(outcomes))
        if outcomes.classes and outcomes.scores is None:
            share = ALIKE_CLASSES
    mistakes = np.array(rows)
    products = mistakes @ mistakes.T
    sizes = products.diagonal()
    return np.add.outer(sizes, sizes) - 2 * products <= share * np.minimum.outer(sizes, sizes)


def likeness(first: Outcomes, other: Outcomes) -> str:
    """From the predictions alone, so that it gives no score away."""
    rows = len(first.predicted)
    if first.classes and (first.scores is None or other.scores is None):
        return f"the same class on {(first.predicted == other.predicted).sum():,} of {rows:,} test rows"
    ours, theirs = (each.predicted if each.scores is None else each.scores[:, 0] for each in (first, other))
    if np.array_equal(ours, theirs, equal_nan=True):
        return f"the same number on all {rows:,} test rows"
    correlation = pd.Series(ours).rank().corr(pd.Series(theirs).rank())
    return f"a rank correlation of {correlation:.4f} on the {rows:,} test rows"


def _mistakes(outcomes: Outcomes) -> np.ndarray:
    rows = min(len(outcomes.actual), max(200, COMPARED_CELLS // max(outcomes.classes, 1)))
    some = outcomes.take(np.arange(rows))
    if not some.classes:
        return np.copysign(some.errors, np.nan_to_num(some.predicted - some.actual))
    classes = np.arange(some.classes)
    if some.scores is None:
        given = (some.predicted[:, None] == classes).astype(float)
    else:
        # Ranks, which rescaling a copy does not change.
        given = pd.DataFrame(some.scores).rank(pct=True).fillna(0).to_numpy()
    return (given - (some.actual[:, None] == classes)).ravel()


def too_good(metric: Metric, board: Sequence[Estimate]) -> list[str]:
    """Why each of a board's first few scores is hard to believe: it is perfect, or leads the rest by far."""
    perfect = metric.bounds[metric.higher_is_better]
    shortfalls = [abs(score.value - perfect) for score in board]
    reasons = ["Its score on the public board is perfect." for shortfall in shortfalls if shortfall < 1e-9]
    leader, second = len(reasons), len(reasons) + 1
    if (
        second < len(board)
        and shortfalls[leader] * FAR_AHEAD < shortfalls[second]
        and distance(board[leader], board[second]).low > 0
    ):
        times = shortfalls[second] / shortfalls[leader]
        reasons.append(
            f"On the public board, the next team is {times:,.0f} times as far from a perfect score."
        )
    return reasons


def ignores_labels(problem: Problem, real: Outcomes, train: Callable[[Problem], Outcomes | None]) -> bool:
    """Whether a model that beats chance keeps half its lead whenever its training labels are shuffled."""
    metric = METRICS["r2" if not real.classes else "balanced_accuracy" if real.scores is None else "auc"]
    chance, score = metric.baseline(real), metric.estimate(real)
    if score is None or score.low <= chance:
        return False
    for seed in range(SHUFFLES):
        outcomes = train(_shuffled(problem, seed))
        if outcomes is None or (metric.value(outcomes) or 0) < (score.value + chance) / 2:
            return False
    return True


def _shuffled(problem: Problem, seed: int) -> Problem:
    labels = problem.targets["train"].sample(frac=1, random_state=seed, ignore_index=True)
    return replace(problem, targets={**problem.targets, "train": labels})
