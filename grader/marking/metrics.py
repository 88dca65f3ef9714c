"""Every metric, in NumPy alone: the web process reads this table and the worker must stay small."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.marking import clusters
from grader.marking.intervals import Estimate, Z, around_positive, average, mean_loss, standard_error, wilson
from grader.marking.outcomes import Counts, Outcomes, Ranking

CLASSIFICATION = ("binary", "multiclass")
REGRESSION = ("regression",)
SUPERVISED = CLASSIFICATION + REGRESSION
GAP, OWN_ESTIMATE, COST, AUTHORED = "generalization_gap", "own_estimate", "cost", "metric.py"
# One part's predictions do not define these: they need the training rows, or keys of their criterion.
DERIVED = (GAP, OWN_ESTIMATE, COST, AUTHORED)
Estimator = Callable[[Outcomes], Estimate | None]


@dataclass(frozen=True)
class Metric:
    label: str
    # The value with its interval, or None where these rows do not define it.
    estimate: Estimator
    # Where points start from: what the best constant prediction gets on these rows.
    baseline: Callable[[Outcomes], float]
    tasks: tuple[str, ...] = CLASSIFICATION
    higher_is_better: bool = True
    needs: Literal["labels", "ranking", "probabilities"] = "labels"
    bounds: tuple[float, float] = (0, 1)
    # Each row's loss, where a lower mean loss is a better value. Other metrics are compared by resampling.
    losses: Callable[[Outcomes], np.ndarray] | None = None
    # Its values on fixed resamples of the rows, for a metric that cannot be worked out here.
    resampled: Callable[[Outcomes], np.ndarray] | None = None
    # The estimate without its interval, where that is slow.
    quick: Estimator | None = None
    # False where a model can do well by making only one kind of mistake, so that no forecast is a baseline.
    judges_all_errors: bool = True

    def value(self, outcomes: Outcomes) -> float | None:
        estimate = (self.quick or self.estimate)(outcomes)
        return estimate.value if estimate else None


def _accuracy(outcomes: Outcomes) -> Estimate:
    return wilson(sum(counts.tp for counts in outcomes.counts.values()), len(outcomes.actual))


def _sensitivity(counts: Counts) -> Estimate:
    return wilson(counts.tp, counts.tp + counts.fn)


def _specificity(counts: Counts) -> Estimate:
    return wilson(counts.tn, counts.tn + counts.fp)


def _precision(counts: Counts) -> Estimate:
    return wilson(counts.tp, counts.tp + counts.fp)


def _npv(counts: Counts) -> Estimate:
    return wilson(counts.tn, counts.tn + counts.fn)


def _f1(counts: Counts) -> Estimate:
    # F1 rises with the Jaccard index, which is a plain proportion.
    return Estimate(*(2 * share / (1 + share) for share in wilson(counts.tp, sum(counts[:3]))))


def _macro(rate: Callable[[Counts], Estimate], overlap: float = 1) -> Estimator:
    def estimate(outcomes: Outcomes) -> Estimate | None:
        rates = [rate(outcomes.counts[index]) for index in outcomes.focus]
        return average(rates, overlap) if rates else None

    return estimate


def _balanced_accuracy(outcomes: Outcomes) -> Estimate:
    return average([_sensitivity(counts) for counts in outcomes.counts.values()])


def _correlation(matrix: np.ndarray) -> tuple[float, float]:
    """Return Matthews' coefficient and its standard error, by the delta method."""
    rows = float(matrix.sum())
    shares = matrix / rows
    actual, called = shares.sum(axis=1), shares.sum(axis=0)
    actual_spread, called_spread = 1 - float(actual @ actual), 1 - float(called @ called)
    if min(actual_spread, called_spread) < 1e-12:
        return 0.0, 0.0
    scale = math.sqrt(actual_spread * called_spread)
    value = float(shares.trace() - actual @ called) / scale
    by_actual = actual * (value / actual_spread) - called / scale
    by_called = called * (value / called_spread) - actual / scale
    slopes = np.eye(len(matrix)) / scale + by_actual[:, None] + by_called
    weighted = shares * slopes
    variance = float((weighted * slopes).sum()) - float(weighted.sum()) ** 2
    return min(max(value, -1.0), 1.0), math.sqrt(max(variance, 0) / rows)


def _mcc(outcomes: Outcomes) -> Estimate:
    value, _ = _correlation(outcomes.matrix)
    # Two imagined rows spread over the matrix keep a perfect result from claiming certainty.
    middle, error = _correlation(outcomes.matrix + 2 / outcomes.classes**2)
    return Estimate(
        value, max(min(middle - Z * error, value), -1.0), min(max(middle + Z * error, value), 1.0)
    )


def _auc(ranking: Ranking) -> Estimate:
    positives, negatives = ranking.positives, ranking.negatives
    # A tie counts in one of these and not in the other, so as half a win.
    places = ranking.beaten, negatives.searchsorted(positives, "right")
    wins = (places[0] + places[1]) / (2 * len(negatives))
    passed = np.bincount(np.concatenate(places), minlength=len(negatives) + 1)
    losses = passed[:-1].cumsum() / (2 * len(positives))
    area = float(wins.sum()) / len(wins)
    # DeLong's variance, turned into a number of rows so that the interval stays between 0 and 1.
    variance = standard_error(wins) ** 2 + standard_error(losses) ** 2
    if area == 0.5 and variance <= 1e-18:
        return Estimate(area, area, area)  # One score for every row gets this on any rows.
    rows = area * (1 - area) / variance if variance > 1e-18 else min(len(wins), len(losses))
    return wilson(area * rows, rows)


def _average_precision(ranking: Ranking) -> Estimate:
    positives = ranking.positives
    found = len(positives) - positives.searchsorted(positives)
    alarms = len(ranking.negatives) - ranking.beaten
    return wilson(float((found / (found + alarms)).sum()), len(positives))


def _ranked(area: Callable[[Ranking], Estimate]) -> Estimator:
    def estimate(outcomes: Outcomes) -> Estimate | None:
        areas = [area(ranking) for ranking in outcomes.rankings]
        return average(areas, min(len(areas), 2)) if areas else None

    return estimate


def _log_losses(outcomes: Outcomes) -> np.ndarray:
    return -np.log(np.maximum(outcomes.probabilities[0], np.finfo(float).eps)) + 0.0


def _brier_losses(outcomes: Outcomes) -> np.ndarray:
    own, squares = outcomes.probabilities
    return np.maximum(squares - 2 * own + 1, 0) * _brier_scale(outcomes)


def _brier_scale(outcomes: Outcomes) -> float:
    """Return the score's factor: by custom, that of two classes counts only the positive one."""
    return 0.5 if outcomes.classes == 2 else 1


def _squared_errors(outcomes: Outcomes) -> np.ndarray:
    return outcomes.errors**2


def _r2(outcomes: Outcomes) -> Estimate | None:
    errors, spread = _squared_errors(outcomes), (outcomes.actual - outcomes.actual.mean()) ** 2
    variance = float(spread.mean())
    if variance < 1e-30 or not np.ptp(outcomes.actual):
        return None
    unexplained = float(errors.mean()) / variance
    return around_positive(unexplained, standard_error(errors - unexplained * spread) / variance).complement()


def _shares(outcomes: Outcomes) -> list[float]:
    return [(counts.tp + counts.fn) / len(outcomes.actual) for counts in outcomes.counts.values()]


def _best_constant(rate: Callable[[Counts], Estimate]) -> Callable[[Outcomes], float]:
    def baseline(outcomes: Outcomes) -> float:
        def when_always(called: int, index: int) -> float:
            tp, fn, fp, tn = outcomes.counts[index]
            counts = Counts(tp + fn, 0, fp + tn, 0) if index == called else Counts(0, tp + fn, 0, fp + tn)
            return rate(counts).value / len(outcomes.focus)

        return max(sum(when_always(called, index) for index in outcomes.focus) for called in outcomes.counts)

    return baseline


def _prevalence(outcomes: Outcomes) -> float:
    return float(outcomes.matrix[outcomes.focus].sum()) / len(outcomes.actual) / max(len(outcomes.focus), 1)


def _of_clusters(label: str, measure: clusters.Agreement, lowest: float) -> Metric:
    def estimator(interval: bool) -> Estimator:
        return lambda each: clusters.agreement(measure, each.actual, each.predicted, interval=interval)

    return Metric(
        label, estimator(True), lambda _: 0.0, ("clustering",), bounds=(lowest, 1), quick=estimator(False)
    )


def _derived(label: str, tasks: tuple[str, ...], bounds: tuple[float, float]) -> Metric:
    return Metric(label, lambda _: None, lambda _: 0.0, tasks, higher_is_better=False, bounds=bounds)


def metric_of(key: str) -> Metric:
    """Return the entry of `METRICS` that a criterion's key begins with."""
    return METRICS[key.partition(":")[0]]


METRICS: dict[str, Metric] = {
    "accuracy": Metric(
        "Accuracy",
        _accuracy,
        lambda outcomes: max(_shares(outcomes)),
        losses=lambda outcomes: (outcomes.predicted != outcomes.actual).astype(float),
    ),
    "balanced_accuracy": Metric("Balanced accuracy", _balanced_accuracy, lambda each: 1 / len(each.counts)),
    # A constant can be perfect on these three, so their points start from the worst value.
    "sensitivity": Metric("Sensitivity", _macro(_sensitivity), lambda _: 0.0, judges_all_errors=False),
    "specificity": Metric("Specificity", _macro(_specificity), lambda _: 0.0, judges_all_errors=False),
    "false_positive_rate": Metric(
        "False-positive rate",
        _macro(lambda counts: wilson(counts.fp, counts.fp + counts.tn)),
        lambda _: 1.0,
        higher_is_better=False,
        judges_all_errors=False,
    ),
    "precision": Metric("Precision", _macro(_precision), _best_constant(_precision), judges_all_errors=False),
    "npv": Metric("Negative predictive value", _macro(_npv), _best_constant(_npv), judges_all_errors=False),
    "f1": Metric("F1", _macro(_f1, overlap=2), _best_constant(_f1)),
    "mcc": Metric("Matthews correlation", _mcc, lambda _: 0.0, bounds=(-1, 1)),
    "auc": Metric("AUC", _ranked(_auc), lambda _: 0.5, needs="ranking"),
    "average_precision": Metric(
        "Average precision", _ranked(_average_precision), _prevalence, needs="ranking"
    ),
    "log_loss": Metric(
        "Log loss",
        lambda outcomes: mean_loss(_log_losses(outcomes)),
        lambda outcomes: -sum(share * math.log(share) for share in _shares(outcomes)),
        higher_is_better=False,
        needs="probabilities",
        bounds=(0, math.inf),
        losses=_log_losses,
    ),
    "brier": Metric(
        "Brier score",
        lambda outcomes: mean_loss(_brier_losses(outcomes)),
        lambda outcomes: (1 - sum(share**2 for share in _shares(outcomes))) * _brier_scale(outcomes),
        higher_is_better=False,
        needs="probabilities",
        bounds=(0, 2),
        losses=_brier_losses,
    ),
    "mae": Metric(
        "Mean absolute error",
        lambda outcomes: mean_loss(outcomes.errors),
        lambda outcomes: float(np.abs(outcomes.actual - np.median(outcomes.actual)).mean()),
        REGRESSION,
        higher_is_better=False,
        bounds=(0, math.inf),
        losses=lambda outcomes: outcomes.errors,
    ),
    "rmse": Metric(
        "Root mean squared error",
        lambda outcomes: Estimate(*map(math.sqrt, mean_loss(_squared_errors(outcomes)))),
        lambda outcomes: float(outcomes.actual.std()),
        REGRESSION,
        higher_is_better=False,
        bounds=(0, math.inf),
        losses=_squared_errors,
    ),
    "r2": Metric("R²", _r2, lambda _: 0.0, REGRESSION, bounds=(-math.inf, 1), losses=_squared_errors),
    "ari": _of_clusters("Adjusted Rand index", clusters.adjusted_rand_index, -1),
    "nmi": _of_clusters("Normalized mutual information", clusters.normalized_mutual_information, 0),
    GAP: _derived("Generalization gap", SUPERVISED, (0, 1)),
    OWN_ESTIMATE: _derived("Error of your own estimate", SUPERVISED, (0, math.inf)),
    COST: _derived("Mean cost", CLASSIFICATION, (0, math.inf)),
    AUTHORED: _derived("Score", (*SUPERVISED, "clustering"), (-math.inf, math.inf)),
}
