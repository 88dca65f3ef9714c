"""Ordering scores, and finding those that their intervals cannot tell apart."""

from collections.abc import Iterable

from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import Metric


def sort_key(metric: Metric, value: float) -> float:
    """Lower is better. Scores that differ only by the order of a sum come out equal."""
    return float(f"{-value if metric.higher_is_better else value:.12g}")


def group_starts(ranked: Iterable[Estimate]) -> list[int]:
    """The rank at which each group begins. The next begins with the first score clearly behind its leader."""
    starts, leader = [], None
    for rank, score in enumerate(ranked, 1):
        if leader is None or distance(leader, score).low > 0:
            starts.append(rank)
            leader = score
    return starts
