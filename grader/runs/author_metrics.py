"""Runs an author's `metric.py` on labels and predictions, in a process that never runs a student's code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.intervals import RESAMPLES
from grader.marking.measures import RESAMPLED, VALUE
from grader.marking.metrics import AUTHORED
from grader.marking.outcomes import Outcomes
from grader.marking.scoring import outcomes_of, scored_parts
from grader.results import Part, Unreadable
from grader.runs.programs import script
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import GARBLED, request
from grader.schema import Limits

LIMITS = Limits(cpu_seconds=60, memory_mb=2048)
# The training rows earn no points, so a rough interval will do.
TRAINING_RESAMPLES = 30


def measure(
    sandbox: Sandbox,
    source: str,
    problem: Problem,
    predictions: Mapping[Part, Predictions],
    criteria: Sequence[Criterion],
) -> dict[Part, Predictions]:
    """Return the predictions with what the metric makes of them.

    A failure on the holdout must not show, so it only leaves that part unmeasured. Any other is refused,
    without the error's text, which might quote hidden rows.
    """
    measured = dict(predictions)
    for part in scored_parts(problem, predictions):
        try:
            found = _measure(sandbox, source, problem, part, predictions[part], criteria)
        except Stopped:
            if part != "holdout":
                raise Unreadable(
                    "The exercise's metric could not score these predictions. Look for values out of range, "
                    "such as negative ones. If there are none, tell your instructor. This cost no attempt."
                ) from None
            found = {}
        measured[part] = replace(predictions[part], measured=found)
    return measured


def try_metric(sandbox: Sandbox, source: str, problem: Problem, criteria: Sequence[Criterion]) -> None:
    """Raise Unreadable, with the traceback, unless the metric can score the training rows' labels."""
    truth = problem.truths["train"]
    scores = 0.9 * np.eye(classes)[truth] + 0.1 / classes if (classes := len(problem.labels)) else None
    try:
        _measure(sandbox, source, problem, "train", Predictions(truth, scores), criteria)
    except Stopped as stopped:
        raise Unreadable(f"{AUTHORED} failed. {stopped.message}") from None


def _measure(
    sandbox: Sandbox,
    source: str,
    problem: Problem,
    part: Part,
    given: Predictions,
    criteria: Sequence[Criterion],
) -> dict[str, np.ndarray]:
    outcomes, found = outcomes_of(problem, part, given, criteria), {}
    count = TRAINING_RESAMPLES if part == "train" else RESAMPLES
    with sandbox.using(forbid=()).job(LIMITS, datasets=False) as job:
        job.ask(request("loading.load", script(AUTHORED, source), "score", False))
        for criterion in {each.key: each for each in criteria if each.metric == AUTHORED}.values():
            subsets = _subsets(outcomes, criterion)
            predicted, constants = _arguments(problem, outcomes, criterion)
            rows = (problem.targets[part], predicted, problem.features[part])
            reply = job.ask(
                request(
                    "author_metrics.evaluate", *rows, constants, subsets, count, criterion.at_most is None
                )
            )
            if len(reply) != 8 * len(subsets) * (RESAMPLED + count):
                raise Stopped("error", GARBLED)
            found[criterion.key] = table = np.frombuffer(reply).reshape(len(subsets), -1)
            if len(subsets[0]) and np.isnan(table[0, VALUE]):
                raise Stopped("error", "`score` returned NaN or an infinite value.")
    return found


def _subsets(outcomes: Outcomes, criterion: Criterion) -> list[np.ndarray]:
    """Return all the rows that count, and then those of each named group."""
    if not criterion.is_grouped:
        return [np.arange(len(outcomes.actual))]
    codes, names = outcomes.groupings[criterion.key]
    return [np.flatnonzero(codes >= 0), *(np.flatnonzero(codes == code) for code in range(len(names)))]


def _arguments(problem: Problem, outcomes: Outcomes, criterion: Criterion) -> tuple[Any, list[Any]]:
    """Return the predictions as `score` takes them, missing ones made wrong, and the constants to try."""
    actual, classes = outcomes.actual, outcomes.classes
    if problem.task == "clustering":
        return pd.Series(outcomes.predicted), [0]
    if not classes:
        values = np.where(outcomes.answered, outcomes.predicted, actual + outcomes.errors)
        return pd.Series(values), [actual.mean(), *np.quantile(actual, np.linspace(0, 1, 21))]
    wrong = (actual + 1) % classes
    if not criterion.judges_scores:
        positions = np.where(outcomes.answered, outcomes.predicted, wrong)
        return pd.Series(pd.Index(problem.labels).take(positions)), list(problem.labels)
    assert outcomes.scores is not None
    scores = np.where(np.isnan(outcomes.scores), np.eye(classes)[wrong], outcomes.scores)
    constants = [np.bincount(actual, minlength=classes) / len(actual), *np.eye(classes)]
    if classes == 2:
        return pd.Series(scores[:, 0]), [each[0] for each in constants]
    return pd.DataFrame(scores, columns=list(problem.labels)), constants
