"""How finely a holdout can measure a criterion, found without any real model."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.outcomes import Outcomes
from grader.marking.points import baseline_of, naive_outcomes
from grader.marking.scoring import outcomes_of

# From a guess to all but perfect, in standard deviations of noise.
SKILLS = np.geomspace(0.02, 200, 120)


class Resolution(NamedTuple):
    baseline: float
    # How far the 95% interval of a model that just meets the threshold reaches towards the baseline.
    margin: float


def resolution(problem: Problem, criterion: Criterion) -> Resolution:
    metric = criterion.measure
    nothing = Predictions(np.zeros(len(problem.targets["holdout"]), np.int64))
    truth = outcomes_of(problem, "holdout", nothing, [criterion])
    noise = np.random.default_rng(0).normal(size=(len(truth.actual), truth.classes or 1))
    margin = 0.0
    for skill in SKILLS:
        imagined = _imagined(truth, noise, skill)
        if (value := metric.value(imagined)) is not None and criterion.is_met(value):
            break
    if estimate := metric.estimate(imagined):
        margin = abs(estimate.value - (estimate.low if metric.higher_is_better else estimate.high))
    return Resolution(baseline_of(criterion, imagined, naive_outcomes(problem, "holdout", truth)), margin)


def _imagined(truth: Outcomes, noise: np.ndarray, skill: float) -> Outcomes:
    """Return the predictions of a model that sees the truth through noise, and knows how much."""
    actual = truth.actual
    if not truth.classes:
        seen = skill * (actual - actual.mean()) + actual.std() * noise[:, 0]
        return replace(truth, predicted=actual.mean() + seen * skill / (1 + skill**2))
    seen = skill * np.eye(truth.classes)[actual] + noise
    odds = np.exp(skill * (seen - seen.max(axis=1, keepdims=True)))
    odds *= np.bincount(actual, minlength=truth.classes) + 0.5
    return replace(truth, predicted=seen.argmax(axis=1), scores=odds / odds.sum(axis=1, keepdims=True))
