"""How far a student's estimate of their score may lie from the score that hidden rows give."""

import math

import numpy as np

from grader.data.problems import Problem
from grader.marking.intervals import Estimate, Z
from grader.marking.metrics import Metric
from grader.marking.outcomes import Outcomes
from grader.results import Part

# Of a 99.5% interval, so that bad luck costs very few honest students their points.
HONEST_Z = 2.807
MOST_BLOCKS = 10


def allowed_range(
    problem: Problem, part: Part, metric: Metric, outcomes: Outcomes, score: Estimate
) -> tuple[float, float]:
    """Return the estimates that luck would explain: that of these rows, and of the student's own."""
    both = math.sqrt(1 + len(outcomes.actual) / len(problem.targets["train"]))
    between = both * _margin_between_blocks(problem, part, metric, outcomes)
    ends = []
    for end, bound in zip((score.low, score.high), metric.bounds, strict=True):
        reach = max(abs(end - score.value) * both * HONEST_Z / Z, between)
        # The range nears a perfect score and never reaches it, or a memorised one would pass on easy data.
        room = abs(bound - score.value)
        if bound == metric.bounds[metric.higher_is_better] and 0 < room < math.inf:
            left = (abs(bound - end) / room) ** (both * HONEST_Z / Z)
            reach = room * (1 - max(min(left, math.exp(-between / room)), 1e-3))
        ends.append(min(reach, room))
    return score.value - ends[0], score.value + ends[1]


def _margin_between_blocks(problem: Problem, part: Part, metric: Metric, outcomes: Outcomes) -> float:
    """Return the jackknife's margin over groups or periods, whose rows share their luck; or 0."""
    if not (units := problem.groups or problem.steps):
        return 0.0
    ranks = np.unique(units[part], return_inverse=True)[1]
    count = min(int(ranks.max()) + 1, MOST_BLOCKS)
    blocks = ranks * count // (ranks.max() + 1)
    values = [metric.value(outcomes.take(blocks != block)) for block in range(count) if count > 1]
    if not values or None in values:
        return 0.0
    # The first terms of Student's quantile, for so few blocks.
    z, freedom = HONEST_Z, count - 1
    return (z + (z**3 + z) / (4 * freedom)) * math.sqrt(freedom * np.var(np.array(values)))
