"""The Ladder of Blum and Hardt (2015): a score moves only for a gain that luck would not explain."""

import math

import numpy as np

from grader.marking.intervals import resamples, standard_error
from grader.marking.metrics import Metric
from grader.marking.outcomes import Outcomes


def margin(step: int) -> float:
    """Return how many standard errors a team's `step`-th entry must gain: the luck of so many tries."""
    return max(1.0, math.sqrt(2 * math.log(step)))


def climbs(metric: Metric, entry: Outcomes, best: Outcomes, step: int) -> bool:
    # No short cut for an entry that is worse: the time taken would say so, which is all that a prober needs.
    gain, error = paired_gain(metric, entry, best)
    return gain > margin(step) * error * (1 + 1e-9)


def paired_gain(metric: Metric, entry: Outcomes, best: Outcomes) -> tuple[float, float]:
    """Return how much better `entry` is on the same rows, and the standard error of that."""
    if metric.losses:
        gains = metric.losses(best) - metric.losses(entry)
        return float(gains.mean()), standard_error(gains)

    def gain(ours: Outcomes, theirs: Outcomes) -> float:
        new, old = metric.value(ours), metric.value(theirs)
        if new is None or old is None:
            return math.nan
        return new - old if metric.higher_is_better else old - new

    if metric.resampled:
        gains, factor = metric.resampled(entry) - metric.resampled(best), 1.0
    else:
        draws, factor = resamples(len(entry.actual))
        gains = np.array([gain(entry.take(draw), best.take(draw)) for draw in draws])
    gains = gains[~np.isnan(gains)]
    spread = float(gains.std(ddof=1)) if len(gains) > 1 else math.inf
    return gain(entry, best), spread * factor
