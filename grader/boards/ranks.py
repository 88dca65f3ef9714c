"""Ordering scores, and finding those that their intervals cannot tell apart."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import Metric


def sort_key(metric: Metric, value: float) -> float:
    """Return a key for which lower is better, and scores that differ only by rounding are equal."""
    return float(f"{-value if metric.higher_is_better else value:.12g}")


def decimals(metric: Metric, values: Sequence[float]) -> int:
    """Return the decimals for a column of scores. An error in the target's units gets four figures."""
    if math.isfinite(metric.bounds[1]) or not (values and (typical := median(values)) > 1e-9):
        return 4
    return max(2, 3 - math.floor(math.log10(typical)))


def group_starts(ranked: Iterable[Estimate]) -> list[int]:
    """Return the rank at which each group begins: the first score clearly behind the last leader."""
    starts, leader = [], None
    for rank, score in enumerate(ranked, 1):
        if leader is None or distance(leader, score).low > 0:
            starts.append(rank)
            leader = score
    return starts
