"""Signs, for a person to judge, that entries were copied or that code looked its answers up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grader.boards.ladder import paired_gain
from grader.data.problems import Problem
from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import METRICS, Metric
from grader.marking.outcomes import Outcomes
from grader.similarity import share_held

COMPARED_CELLS = 8000
# The squared distance between two entries, as a share of that from the nearer of them to the truth.
ALIKE_CLASSES, ALIKE_NUMBERS = 0.05, 0.001
# Trained on noise, an honest model points the right way about one time in three.
SHUFFLES = 5
# How many times nearer to a perfect score than the next team a leader must be.
FAR_AHEAD = 4
# How many times nearer than the solution a student must be, and by how many standard errors.
BEYOND_THE_SOLUTION, STANDARD_ERRORS = 2, 2.5
# The share of the solution's own code that makes a copy.
COPIED = 0.8
VERBATIM = "It holds all of solution.py, word for word."


def alike(entries: Iterable[Outcomes]) -> np.ndarray:
    """Return, for each two entries, whether they make nearly the same mistakes."""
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
    """Describe how alike two entries are, from their predictions alone, which gives no score away."""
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
    """Return why each of a board's first few scores is hard to believe: it is perfect, or leads by far."""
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


def _overall_metric(problem: Problem, outcomes: Outcomes) -> Metric:
    if problem.task in ("regression", "clustering"):
        return METRICS["r2" if problem.task == "regression" else "ari"]
    return METRICS["balanced_accuracy" if outcomes.scores is None else "auc"]


def far_beyond(problem: Problem, entry: Outcomes, solution: Outcomes | None, *, is_code: bool) -> str:
    """Return why a score on the test rows is hard to believe beside the solution's, or ""."""
    metric, rows = _overall_metric(problem, entry), len(entry.actual)
    ours, theirs = metric.value(entry), metric.value(solution) if solution else None
    if ours is None:
        return ""
    beside = "" if theirs is None else f", where the solution gets {theirs:.3f}"
    # Where the solution is perfect too, code is left to the test on shuffled labels.
    is_perfect = ours > 1 - 1e-9 and not (is_code and theirs is not None and theirs > 1 - 1e-9)
    if not is_perfect:
        if solution is None or theirs is None or (1 - ours) * BEYOND_THE_SOLUTION >= 1 - theirs:
            return ""
        gain, error = paired_gain(metric, entry, solution)
        if not gain > STANDARD_ERRORS * error:
            return ""
    return f"{metric.label} is {ours:.3f} on the {rows:,} test rows{beside}."


def copy_of_solution(
    entry: Outcomes, solution: Outcomes, source: str | None, solution_source: str, given: Sequence[str]
) -> str:
    """Return the evidence that code, or with no `source` a prediction file, came from the solution; or ""."""
    if source is not None and " ".join(solution_source.split()) in " ".join(source.split()):
        is_given = any(" ".join(solution_source.split()) in " ".join(each.split()) for each in given)
        return "" if is_given else VERBATIM
    if not alike([entry, solution])[0, 1]:
        return ""
    shared = likeness(entry, solution)
    if source is None:
        return f"The file and the solution have {shared}."
    if (share := share_held(solution_source, source, given)) >= COPIED:
        held = f"It holds {share:.0%} of the solution's own code, apart from names and comments"
        return f"{held}, and they have {shared}."
    return ""


def ignores_labels(problem: Problem, real: Outcomes, train: Callable[[Problem], Outcomes | None]) -> bool:
    """Return whether a model that beats chance keeps half its lead on every shuffle of the labels."""
    if not problem.supervised:
        return False
    metric = _overall_metric(problem, real)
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
