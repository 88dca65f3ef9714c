"""The metrics that a criterion's own keys define: a cost matrix, an author's code, and groups of rows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grader.marking.intervals import Estimate, Z, mean_loss
from grader.marking.metrics import COST, METRICS, Metric
from grader.marking.outcomes import Outcomes

Costs = Mapping[str, Mapping[str, float]]
# The columns of `Outcomes.measured`. The rest are the values on resamples of the rows.
VALUE, BASELINE, SPREAD_FACTOR, RESAMPLED = range(4)


def with_costs(costs: Costs) -> Metric:
    """Return the mean cost of a row. A mistake that `costs` does not name costs 1."""

    def matrix(outcomes: Outcomes) -> np.ndarray:
        cells = 1 - np.eye(outcomes.classes)
        for actual, row in costs.items():
            for called, cost in row.items():
                cells[outcomes.position(actual), outcomes.position(called)] = cost
        return cells

    def losses(outcomes: Outcomes) -> np.ndarray:
        cells = matrix(outcomes)
        # A row with no prediction takes the last column, which holds the dearest mistake.
        called = np.where(outcomes.answered, outcomes.predicted, -1).astype(np.int64)
        return np.column_stack([cells, cells.max(axis=1)])[outcomes.actual, called]

    return replace(
        METRICS[COST],
        estimate=lambda outcomes: mean_loss(losses(outcomes)),
        baseline=lambda outcomes: float(matrix(outcomes)[outcomes.actual].mean(axis=0).min()),
        losses=losses,
    )


def from_sandbox(metric: Metric, key: str) -> Metric:
    """Return a metric that reads what the author's code has already measured, under `key`."""

    def row(outcomes: Outcomes) -> np.ndarray:
        return outcomes.measured[key][0] if key in outcomes.measured else np.full(RESAMPLED + 1, np.nan)

    def resampled(outcomes: Outcomes) -> np.ndarray:
        found = row(outcomes)
        return found[VALUE] + (found[RESAMPLED:] - found[VALUE]) * found[SPREAD_FACTOR]

    def estimate(outcomes: Outcomes) -> Estimate | None:
        value, draws = float(row(outcomes)[VALUE]), resampled(outcomes)
        if np.isnan(value) or len(draws := draws[~np.isnan(draws)]) < 2:
            return None
        margin = Z * float(draws.std(ddof=1))
        return Estimate(value, value - margin, value + margin)

    return replace(
        metric,
        estimate=estimate,
        baseline=lambda outcomes: float(np.nan_to_num(row(outcomes)[BASELINE])),
        resampled=resampled,
    )


def on_groups(metric: Metric, key: str, *, worst: bool) -> Metric:
    """Return `metric` on the rows of the grouping under `key`, or in the `worst` of its groups."""
    least = min if metric.higher_is_better else max

    def scored(outcomes: Outcomes) -> list[Outcomes]:
        return list(outcomes.by_group(key).values()) if worst else outcomes.in_any_group(key)

    def estimate(outcomes: Outcomes) -> Estimate | None:
        found = [each for group in scored(outcomes) if (each := metric.estimate(group))]
        return Estimate(*map(least, zip(*found, strict=True))) if found else None

    def baseline(outcomes: Outcomes) -> float:
        defined = (group for group in scored(outcomes) if metric.value(group) is not None)
        return least(map(metric.baseline, defined), default=metric.baseline(outcomes))

    def resampled(outcomes: Outcomes) -> np.ndarray:
        assert metric.resampled
        draws = [metric.resampled(group) for group in scored(outcomes)]
        return (np.fmin if metric.higher_is_better else np.fmax).reduce(draws)

    return replace(
        metric,
        estimate=estimate,
        baseline=baseline,
        losses=None,
        quick=None,
        resampled=metric.resampled and resampled,
    )
