"""Thresholds that a good model clears in spite of luck, and the solution and starter to go with them."""

import math
from statistics import fmean, pstdev
from typing import NamedTuple

from grader.marking.criteria import Criterion
from grader.marking.metrics import GAP, metric_of
from grader.trials.findings import Study
from grader.trials.standard_models import STARTERS

# How far a threshold lies below the solution's mean, in standard deviations over the splits.
ALLOWANCE = 2.5
# The share of splits on which a solution should earn full marks.
RELIABLY = 0.85
POINTS = 10


class Proposal(NamedTuple):
    solution: str
    # One for each metric on offer. Those that are not proposed have no points.
    criteria: list[Criterion]


def criterion_of(metric: str, threshold: float, points: float = 0) -> Criterion:
    """Return the criterion for one of a study's metrics, which are criteria's keys."""
    name, _, worst = metric.partition(":worst=")
    key = "at_least" if metric_of(metric).higher_is_better else "at_most"
    return Criterion.model_validate(
        {"metric": name, **({"worst": worst} if worst else {}), key: threshold, "points": points}
    )


def passes(study: Study, model: str, criteria: list[Criterion]) -> int:
    """Count the splits on which the model earns full marks."""
    return sum(score.earns_all(criteria) for score in study.scores(model))


def passes_check(study: Study, model: str, criteria: list[Criterion]) -> bool:
    return study.rehearsal.scores[model].earns_all(criteria)


def starter_for(study: Study, criteria: list[Criterion]) -> str:
    """Return the strongest simple model that earns full marks on no split. A constant guess never does."""
    for model in STARTERS:
        if model in study.models and not (
            passes(study, model, criteria) or passes_check(study, model, criteria)
        ):
            return model
    return STARTERS[-1]


def propose(study: Study) -> Proposal | None:
    """Return a solution and criteria, or None if no model beats the baseline by enough to mark on."""
    learners = [model for model in study.models if _learns(study, model)]
    for model in sorted(learners, key=lambda model: _merit(study, model), reverse=True):
        criteria = [_criterion(study, model, metric) for metric in study.metrics]
        fair = [
            each
            for each in criteria[:2]
            if passes_check(study, model, [each]) and not each.is_met(study.baseline(each.key))
        ]
        clear = [each for each in fair if _skill(study, each.key, _safe(study, model, each.key)) > 0]
        if chosen := clear or fair[:1]:
            points = {"points": POINTS / len(chosen)}
            return Proposal(model, [c.model_copy(update=points) if c in chosen else c for c in criteria])
    return None


def _learns(study: Study, model: str) -> bool:
    lead = study.metrics[0]
    if 3 * passes(study, model, []) < len(study.measured) or not (values := study.values(model, lead)):
        return False
    return fmean(values) - pstdev(values) > study.baseline(lead)


def _merit(study: Study, model: str) -> tuple[float, float]:
    """Rank a model: first by how reliably it beats chance, and then by how much can safely be asked."""
    reliability = min(passes(study, model, []) / len(study.measured), RELIABLY)
    return reliability, sum(_skill(study, name, _safe(study, model, name)) for name in study.metrics[:2])


def _skill(study: Study, metric: str, value: float) -> float:
    """Return the value on a scale from 0 at the baseline to 1 for perfection."""
    baseline = study.baseline(metric)
    return (value - baseline) / ((metric_of(metric).higher_is_better - baseline) or 1)


def _safe(study: Study, model: str, metric: str) -> float:
    """Return a value that the model reaches on nearly every split."""
    values = study.values(model, metric) or [study.baseline(metric)]
    spread = pstdev(values)
    if study.is_fixed:
        # The test rows that were drawn from have luck of their own, besides the holdout's.
        spread *= math.sqrt(2)
    if study.task != "regression":
        # A model that was perfect every time can still miss a row.
        spread = max(spread, 0.5 / study.rows["holdout"])
    if metric_of(metric).higher_is_better:
        return min(fmean(values) - ALLOWANCE * spread, *values)
    return max(fmean(values) + ALLOWANCE * spread, *values)


def _criterion(study: Study, model: str, metric: str) -> Criterion:
    threshold = _safe(study, model, metric)
    baseline = 2 * threshold if metric == GAP else study.baseline(metric)
    if metric != GAP and (values := study.values(model, metric)):
        # However noisy the scores, ask for some of what the model gains on the baseline.
        least = baseline + (fmean(values) - baseline) / 4
        threshold = max(threshold, least, key=lambda value: _skill(study, metric, value))
    # Eased in coarse steps, which tell no more of a fixed holdout than publishing would.
    steps = [_rounded(metric, baseline + share * (threshold - baseline)) for share in (1, 0.8, 0.6, 0.4, 0.2)]
    return next(filter(study.rehearsal.scores[model].meets, steps), steps[0])


def _rounded(metric: str, threshold: float) -> Criterion:
    """Return the criterion, rounded in the student's favour to hundredths or three figures of an error."""
    low, high = metric_of(metric).bounds
    places = 2 - math.floor(math.log10(threshold)) if high == math.inf and threshold > 0 else 2
    ease = math.floor if metric_of(metric).higher_is_better else math.ceil
    rounded = round(ease(round(threshold * 10**places, 6)) / 10**places, places)
    return criterion_of(metric, min(max(rounded, 0.01 if metric == GAP else low), high))
