"""How well clusters agree with classes, from the table that counts the rows of each class in each cluster."""

from collections.abc import Callable

import numpy as np

from grader.marking.intervals import RESAMPLES, Estimate, Z

# Each takes the counts of the table's filled cells, of the classes and of the clusters.
Agreement = Callable[[np.ndarray, np.ndarray, np.ndarray], float]


def adjusted_rand_index(cells: np.ndarray, classes: np.ndarray, clusters: np.ndarray) -> float:
    def pairs(counts: np.ndarray) -> float:
        return float((counts * (counts - 1.0)).sum()) / 2

    expected = pairs(classes) * pairs(clusters) / max(pairs(cells.sum(keepdims=True)), 1)
    most = (pairs(classes) + pairs(clusters)) / 2
    return (pairs(cells) - expected) / (most - expected) if most != expected else 1.0


def normalized_mutual_information(cells: np.ndarray, classes: np.ndarray, clusters: np.ndarray) -> float:
    def entropy(counts: np.ndarray) -> float:
        shares = counts[counts > 0] / counts.sum()
        return float(-(shares * np.log(shares)).sum())

    apart = entropy(classes) + entropy(clusters)
    return max(2 * (apart - entropy(cells)) / apart, 0.0) if apart else 1.0


def agreement(measure: Agreement, actual: np.ndarray, clusters: np.ndarray, *, interval: bool) -> Estimate:
    """Return the measure and, if `interval`, its spread over seeded resamples of the rows."""
    width = int(clusters.max()) + 2
    cells, counts = np.unique(actual * width + clusters + 1, return_counts=True)

    def of(counts: np.ndarray) -> float:
        return measure(counts, np.bincount(cells // width, counts), np.bincount(cells % width, counts))

    value, margin = of(counts), 0.0
    if interval:
        draws = np.random.default_rng(0).multinomial(len(actual), counts / len(actual), RESAMPLES)
        margin = Z * float(np.std([of(draw) for draw in draws], ddof=1))
    return Estimate(value, value - margin, min(value + margin, 1.0))
