"""From a model's predictions to metrics and points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from grader import packing
from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.groups import check_groups, grouping
from grader.marking.intervals import Estimate, distance
from grader.marking.metrics import COST, DERIVED, GAP, METRICS
from grader.marking.outcomes import Outcomes, Ranking
from grader.marking.points import Marker
from grader.results import PARTS, Part, Result, Unreadable
from grader.tables.cells import label_key

Scores = Literal["none", "ranking", "probabilities"]
Estimates = dict[str, Estimate | None]

# A curve with a step for each row would spell out the labels in the order of the student's scores.
MAX_CURVE_STEPS = 25
MIN_ROWS_PER_STEP = 10


def scores_needed(criteria: Sequence[Criterion]) -> Scores:
    needs = {criterion.ungrouped.needs for criterion in criteria}
    return "probabilities" if "probabilities" in needs else "ranking" if "ranking" in needs else "none"


def check_criteria(problem: Problem, criteria: Sequence[Criterion]) -> None:
    suited = [
        name
        for name, metric in METRICS.items()
        if problem.task in metric.tasks and (problem.supervised or metric.needs != "probabilities")
    ]
    for criterion in criteria:
        if criterion.metric not in suited:
            raise Unreadable(
                f"{criterion.metric} does not suit `{problem.target}`, a {problem.task} target. "
                f"Use one of {', '.join(suited)}, or set `data.task`."
            )
        if criterion.judges_scores and problem.task in ("regression", "clustering"):
            raise Unreadable(f"A {problem.task} model gives no probabilities. Remove `needs`.")
        if criterion.metric == COST:
            for name in {name for actual, row in criterion.costs.items() for name in (actual, *row)}:
                _position(problem, name)
        if criterion.is_grouped:
            check_groups(problem, criterion)


def _position(problem: Problem, name: str) -> int:
    for spelt in (str, label_key):
        if spelt(name) in (names := [spelt(label) for label in problem.labels]):
            return names.index(spelt(name))
    raise Unreadable(f"`costs` must name the classes {', '.join(map(str, problem.labels))}; got {name!r}.")


def outcomes_of(
    problem: Problem, part: Part, predictions: Predictions, criteria: Sequence[Criterion] = ()
) -> Outcomes:
    """Return what the functions in `METRICS` take, and the measures of these `criteria`."""
    return Outcomes(
        problem.truths[part],
        predictions.values,
        len(problem.labels),
        predictions.scores if problem.labels else None,
        partial(_position, problem),
        {each.key: grouping(problem, part, each) for each in criteria if each.is_grouped},
        predictions.measured,
    )


def covered_rows(
    problem: Problem, predictions: Mapping[Part, Predictions]
) -> tuple[Problem, Mapping[Part, Predictions]]:
    """Return both without the rows that were added after the predictions were made."""
    rows = {
        part: np.flatnonzero(each.covered) for part, each in predictions.items() if each.covered is not None
    }
    if not rows:
        return problem, predictions
    return problem.take(rows), {**predictions, **{part: predictions[part].take(rows[part]) for part in rows}}


def scored_parts(problem: Problem, predictions: Mapping[Part, Predictions]) -> list[Part]:
    """Return the parts to score. Hidden training labels score nothing, or free runs would reveal them."""
    return [part for part in PARTS if part in predictions and (problem.supervised or part != "train")]


def score(
    problem: Problem, predictions: Mapping[Part, Predictions], criteria: Sequence[Criterion], result: Result
) -> Result:
    """Return a copy of `result`, filled in for whichever parts were predicted."""
    parts = scored_parts(problem, predictions)
    outcomes = {part: outcomes_of(problem, part, predictions[part], criteria) for part in parts}
    estimates = {part: _estimates(problem, each, criteria) for part, each in outcomes.items()}
    for part in parts[1:] if "train" in parts else ():
        estimates[part][GAP] = _gap(outcomes["train"], predictions[part], estimates["train"], estimates[part])
    marked = {
        part: Marker(problem, part, criteria, predictions[part], outcomes[part], estimates[part]).results()
        for part in parts
    }
    totals = {part: round(sum(each.earned for each in marks), 9) for part, marks in marked.items()}
    has_classes = problem.task in ("binary", "multiclass")
    return result.model_copy(
        update={
            "rows": {part: len(problem.targets[part]) for part in PARTS},
            "labels": [str(label) for label in problem.labels if has_classes],
            "metrics": {
                part: {name: each.value if each else None for name, each in found.items()}
                for part, found in estimates.items()
            },
            "intervals": {
                part: {name: (each.low, each.high) for name, each in found.items() if each}
                for part, found in estimates.items()
            },
            "matrices": {part: each.matrix.tolist() for part, each in outcomes.items() if has_classes},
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


def _estimates(problem: Problem, outcomes: Outcomes, criteria: Sequence[Criterion]) -> Estimates:
    available = {"labels"}
    if outcomes.scores is not None:
        available.add("ranking")
        if scores_needed(criteria) == "probabilities" or (problem.supervised and outcomes.has_probabilities):
            available.add("probabilities")
    metrics = {name: metric for name, metric in METRICS.items() if name not in DERIVED}
    metrics |= {each.key: each.measure for each in criteria if not each.is_about_another}
    return {
        name: metric.estimate(outcomes)
        for name, metric in metrics.items()
        if problem.task in metric.tasks and metric.needs in available
    }


def _gap(training: Outcomes, given: Predictions, trained: Estimates, scored: Estimates) -> Estimate | None:
    """Return the distance from the better training score: the announced one, or that among hidden rows."""
    main = "accuracy" if training.classes else "r2"
    best, hidden = trained[main], scored[main]
    if not (best and hidden):
        return None
    if given.training is not None:
        best = max(best, METRICS[main].estimate(replace(training, predicted=given.training)) or best)
    return distance(best, hidden)


def _curve(ranking: Ranking) -> list[tuple[float, float]]:
    """Return ROC points, with at least `MIN_ROWS_PER_STEP` rows between one and the next."""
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
    arrays: dict[str, np.ndarray | None] = {}
    for part in PARTS:
        if each := predictions.get(part):
            expected = None if each.expected is None else np.array([each.expected])
            arrays |= {part: each.values, f"{part} scores": each.scores, f"{part} covered": each.covered}
            arrays |= {f"{part} training": each.training, f"{part} expected": expected}
            arrays |= {f"{part} measured {key}": values for key, values in each.measured.items()}
    return packing.pack("predictions", {}, {name: each for name, each in arrays.items() if each is not None})


def unpack_predictions(content: bytes) -> dict[Part, Predictions]:
    _, arrays = packing.unpack("predictions", content)

    def of(part: Part) -> Predictions:
        expected, prefix = arrays.get(f"{part} expected"), f"{part} measured "
        return Predictions(
            arrays[part],
            arrays.get(f"{part} scores"),
            arrays.get(f"{part} training"),
            None if expected is None else float(expected[0]),
            {name.removeprefix(prefix): each for name, each in arrays.items() if name.startswith(prefix)},
            arrays.get(f"{part} covered"),
        )

    return {part: of(part) for part in PARTS if part in arrays}
