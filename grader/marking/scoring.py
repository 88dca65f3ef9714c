"""From a model's predictions to metrics and points."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from grader import packing
from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import GAP, METRICS
from grader.marking.outcomes import Outcomes, Ranking
from grader.results import PARTS, CriterionResult, Part, Result, Unreadable

Scores = Literal["none", "ranking", "probabilities"]
Estimates = dict[str, Estimate | None]

# A curve with a step for each row would spell out the labels in the order of the student's scores.
MAX_CURVE_STEPS = 25
MIN_ROWS_PER_STEP = 10

_truths: WeakKeyDictionary[Problem, dict[Part, np.ndarray]] = WeakKeyDictionary()


def scores_needed(criteria: Sequence[Criterion]) -> Scores:
    needs = {METRICS[criterion.metric].needs for criterion in criteria}
    return "probabilities" if "probabilities" in needs else "ranking" if "ranking" in needs else "none"


def check_criteria(problem: Problem, criteria: Sequence[Criterion]) -> None:
    suited = [name for name, metric in METRICS.items() if problem.task in metric.tasks]
    for criterion in criteria:
        if criterion.metric not in suited:
            raise Unreadable(
                f"{criterion.metric} does not suit `{problem.target}`, a {problem.task} target. "
                f"Use one of {', '.join(suited)}, or set `data.task`."
            )


def outcomes_of(problem: Problem, part: Part, predictions: Predictions) -> Outcomes:
    """What the functions in `METRICS` take."""
    truths = _truths.setdefault(problem, {})
    if part not in truths:
        target = problem.targets[part]
        truths[part] = (
            pd.Index(problem.labels).get_indexer(target) if problem.labels else target.to_numpy(float)
        )
    scores = predictions.scores if problem.labels else None
    return Outcomes(truths[part], predictions.values, len(problem.labels), scores)


def score(
    problem: Problem, predictions: Mapping[Part, Predictions], criteria: Sequence[Criterion], result: Result
) -> Result:
    """A copy of `result`, filled in for whichever parts were predicted."""
    outcomes = {part: outcomes_of(problem, part, predictions[part]) for part in PARTS if part in predictions}
    estimates = {part: _estimates(problem, each, scores_needed(criteria)) for part, each in outcomes.items()}
    main = "accuracy" if problem.labels else "r2"
    for part in estimates:
        if part != "train" and "train" in estimates:
            trained, scored = estimates["train"][main], estimates[part][main]
            estimates[part][GAP] = distance(trained, scored) if trained and scored else None
    marked = {part: _mark(criteria, part, outcomes[part], estimates[part]) for part in outcomes}
    totals = {part: round(sum(each.earned for each in marks), 9) for part, marks in marked.items()}
    return result.model_copy(
        update={
            "rows": {part: len(problem.targets[part]) for part in PARTS},
            "labels": [str(label) for label in problem.labels],
            "metrics": {
                part: {name: each.value if each else None for name, each in found.items()}
                for part, found in estimates.items()
            },
            "intervals": {
                part: {name: (each.low, each.high) for name, each in found.items() if each}
                for part, found in estimates.items()
            },
            "matrices": {part: each.matrix.tolist() for part, each in outcomes.items() if each.classes},
            "curves": {
                part: _curve(each.rankings[0])
                for part, each in outcomes.items()
                if each.classes == 2 and each.scores is not None and each.rankings
            },
            "criteria": marked,
            "provisional_score": totals.get("test"),
            "score": totals.get("holdout"),
            "max_score": round(float(sum(criterion.points for criterion in criteria)), 9),
        }
    )


def _estimates(problem: Problem, outcomes: Outcomes, needed: Scores) -> Estimates:
    available = {"labels"}
    if outcomes.scores is not None:
        available.add("ranking")
        if needed == "probabilities" or outcomes.has_probabilities:
            available.add("probabilities")
    return {
        name: metric.estimate(outcomes)
        for name, metric in METRICS.items()
        if problem.task in metric.tasks and metric.needs in available and name != GAP
    }


def _no_better_than_chance(outcomes: Outcomes, estimates: Estimates, *, by_scores: bool) -> str:
    """Why these predictions earn nothing, or "" if they beat chance."""
    if by_scores:
        if (auc := estimates.get("auc")) and auc.low > 0.5:
            return ""
        return "No points: the interval of the AUC does not lie above chance (0.5)."
    if not outcomes.classes:
        if (r2 := estimates["r2"]) and r2.value > 1e-12:
            return ""
        return "No points: R² is not above 0, so the model does no better than predicting the mean."
    recalls = [(each.tp / (each.tp + each.fn), each.tp + each.fn) for each in outcomes.counts.values()]
    balanced = sum(recall for recall, _ in recalls) / len(recalls)
    error = math.sqrt(sum(recall * (1 - recall) / rows for recall, rows in recalls)) / len(recalls)
    if balanced - 1 / len(recalls) > 2 * error + 1e-12:
        return ""
    return (
        f"No points: balanced accuracy is {balanced:.1%}, which does not beat chance "
        f"({1 / len(recalls):.1%}) by two standard errors. The model must find some of every class."
    )


def _mark(
    criteria: Sequence[Criterion], part: Part, outcomes: Outcomes, estimates: Estimates
) -> list[CriterionResult]:
    def measure(criterion: Criterion) -> tuple[float | None, float, float]:
        """The value, the baseline and the share earned."""
        is_gap = criterion.metric == GAP
        baseline = 2 * criterion.threshold if is_gap else METRICS[criterion.metric].baseline(outcomes)
        if criterion.baseline is not None:
            baseline = criterion.baseline
        if estimate := estimates.get(criterion.metric):
            return estimate.value, baseline, criterion.share(estimate.value, baseline)
        return None, baseline, 0.0

    kinds = {criterion.judges_scores for criterion in criteria}
    gates = {kind: _no_better_than_chance(outcomes, estimates, by_scores=kind) for kind in kinds}
    lead = next((criterion for criterion in criteria if criterion.metric != GAP), None)
    marks = []
    for criterion in criteria:
        metric, (value, baseline, share) = METRICS[criterion.metric], measure(criterion)
        note = gate = gates[criterion.judges_scores]
        if value is None:
            note = _why_unmeasured(criterion, part, outcomes)
        elif criterion.metric == GAP and lead and share and (scale := measure(lead)[2]) < 1:
            share *= scale
            note = gate or f"Scaled by the share earned on {METRICS[lead.metric].label}, {scale:.1%}."
        marks.append(
            CriterionResult(
                metric=criterion.metric,
                label=metric.label,
                value=value,
                threshold=criterion.threshold,
                baseline=baseline,
                higher_is_better=metric.higher_is_better,
                met=value is not None and criterion.is_met(value) and not gate,
                earned=0.0 if gate else share * criterion.points,
                points=criterion.points,
                note=note,
            )
        )
    return marks


def _why_unmeasured(criterion: Criterion, part: Part, outcomes: Outcomes) -> str:
    if criterion.metric == GAP:
        if part == "train":
            return "Measured against the hidden rows when you submit."
        return "This needs predictions for the training rows too."
    if criterion.judges_scores and outcomes.scores is None:
        return "This needs a score or probability for each row, and there were none."
    return "These rows are too alike to measure this."


def _curve(ranking: Ranking) -> list[tuple[float, float]]:
    """ROC points, with at least `MIN_ROWS_PER_STEP` rows between one and the next."""
    sides = positives, negatives = ranking.positives, ranking.negatives
    scores = np.sort(np.concatenate(sides))
    step = max(MIN_ROWS_PER_STEP, math.ceil(len(scores) / MAX_CURVE_STEPS))
    cuts = scores[-step::-step]
    points, previous = [(0.0, 0.0)], len(scores)
    for missed, cleared in zip(*(side.searchsorted(cuts).tolist() for side in sides), strict=True):
        if MIN_ROWS_PER_STEP <= missed + cleared <= previous - MIN_ROWS_PER_STEP:
            points.append((round(1 - cleared / len(negatives), 3), round(1 - missed / len(positives), 3)))
            previous = missed + cleared
    return [*points, (1.0, 1.0)]


def pack_predictions(predictions: Mapping[Part, Predictions]) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    for part in PARTS:
        if each := predictions.get(part):
            arrays[part] = each.values
            if each.scores is not None:
                arrays[f"{part} scores"] = each.scores
    return packing.pack("predictions", {}, arrays)


def unpack_predictions(content: bytes) -> dict[Part, Predictions]:
    _, arrays = packing.unpack("predictions", content)
    return {part: Predictions(arrays[part], arrays.get(f"{part} scores")) for part in PARTS if part in arrays}
