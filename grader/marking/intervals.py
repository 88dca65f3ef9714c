"""95% intervals in closed form, and fixed resamples for the metrics that have none."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Z = 1.959963984540054
RESAMPLES = 200
# Of a larger part each resample takes this many rows, and the spread is scaled to the whole.
RESAMPLED_ROWS = 5000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


def wilson(hits: float, rows: float) -> Estimate:
    """Return a proportion. Of no rows it is 0, as in scikit-learn, and could be anything."""
    if not rows:
        return Estimate(0.0, 0.0, 1.0)
    share = hits / rows
    middle = (hits + Z * Z / 2) / (rows + Z * Z)
    half = Z * math.sqrt(max(hits * (1 - share), 0) + Z * Z / 4) / (rows + Z * Z)
    return Estimate(share, max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0))


def mean_loss(losses: np.ndarray) -> Estimate:
    """Return the mean of losses, with an interval on the log scale because a few large ones skew it."""
    mean = float(losses.sum()) / len(losses)
    return around_positive(mean, standard_error(losses))


def around_positive(value: float, error: float) -> Estimate:
    factor = math.exp(min(Z * error / value, 10)) if value else 1
    return Estimate(value, value / factor, value * factor)


def standard_error(values: np.ndarray) -> float:
    rows = len(values)
    deviations = values - values.sum() / rows
    return math.sqrt(float((deviations * deviations).sum()) / max(rows - 1, 1) / rows)


def average(estimates: Sequence[Estimate], overlap: float = 1) -> Estimate:
    """Return the mean of proportions, by Newcombe's method. One row counts in up to `overlap` of them."""
    if len(estimates) == 1:
        return estimates[0]
    mean = sum(each.value for each in estimates) / len(estimates)
    scale = math.sqrt(overlap) / len(estimates)
    below = math.hypot(*(each.value - each.low for each in estimates)) * scale
    above = math.hypot(*(each.high - each.value for each in estimates)) * scale
    return Estimate(mean, max(mean - below, 0.0), min(mean + above, 1.0))


def distance(first: Estimate, second: Estimate) -> Estimate:
    """Return the absolute difference between independent estimates, by Newcombe's method."""
    larger, smaller = max(first, second), min(first, second)
    value = larger.value - smaller.value
    low = value - math.hypot(larger.value - larger.low, smaller.high - smaller.value)
    high = value + math.hypot(larger.high - larger.value, smaller.value - smaller.low)
    return Estimate(value, max(low, 0.0), max(high, -low))


def resamples(rows: int, count: int = RESAMPLES) -> tuple[np.ndarray, float]:
    """Return the rows of each resample, and the factor for their spread. The same rows pair two entries."""
    size = min(rows, RESAMPLED_ROWS)
    return np.random.default_rng(0).integers(rows, size=(count, size)), math.sqrt(size / rows)
