"""Ordering scores, and finding those that their intervals cannot tell apart."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import Metric


def sort_key(metric: Metric, value: float) -> float:
    """Lower is better. Scores that differ only by the order of a sum come out equal."""
    return float(f"{-value if metric.higher_is_better else value:.12g}")


def decimals(metric: Metric, values: Sequence[float]) -> int:
    """One number for a whole column of scores. An error in the target's units gets about four figures."""
    if math.isfinite(metric.bounds[1]) or not (values and (typical := median(values)) > 1e-9):
        return 4
    return max(2, 3 - math.floor(math.log10(typical)))


def group_starts(ranked: Iterable[Estimate]) -> list[int]:
    """The rank at which each group begins. The next begins with the first score clearly behind its leader."""
    starts, leader = [], None
    for rank, score in enumerate(ranked, 1):
        if leader is None or distance(leader, score).low > 0:
            starts.append(rank)
            leader = score
    return starts
