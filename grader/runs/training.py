"""Trains a student's model in the sandbox and collects its predictions. It scores nothing."""

from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from grader.data.problems import Predictions, Problem
from grader.inside.predictions import LARGEST, are_probabilities
from grader.marking.scoring import Scores
from grader.results import PARTS, Part, Result
from grader.runs.programs import Program
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import GARBLED, Job, request
from grader.schema import Limits

ADVICE = (
    'The usual causes are a category that the training rows lack (try handle_unknown="ignore"), a missing '
    "value in a column that had none (try SimpleImputer), and a predict that works only on the "
    "training rows."
)


@dataclass(frozen=True)
class _Prepared:
    """The requests for one problem, serialised once. Only the training rows' labels are among them."""

    requests: dict[Part, bytes]
    room: int


_prepared: WeakKeyDictionary[Problem, _Prepared] = WeakKeyDictionary()


def _prepare(problem: Problem) -> _Prepared:
    if problem not in _prepared:
        features = problem.features
        requests: dict[Part, bytes] = {
            "train": request("training.train", features["train"], problem.targets["train"]),
            "test": request("training.predict", features["test"]),
            "holdout": request("training.predict_what_it_can", features["holdout"]),
        }
        # The child holds the rows and our copies of them, which should not use up the student's memory.
        room = 3 * sum(int(rows.memory_usage(deep=True).sum()) for rows in features.values())
        _prepared[problem] = _Prepared(requests, room)
    return _prepared[problem]


def run_model(
    sandbox: Sandbox, program: Program, problem: Problem, limits: Limits, *, scores: Scores, hidden: bool
) -> tuple[Result, dict[Part, Predictions]]:
    """Predicts every part, or with `hidden=False` the training rows. A failure gives no predictions."""
    prepared = _prepare(problem)
    scores = scores if problem.labels else "none"
    columns = 1 if scores == "none" else 1 + len(problem.labels)
    with sandbox.job(limits, datasets=False, room=prepared.room) as job:
        job.place("train.csv", problem.train_csv)
        result = partial(job.transcript.result, score=0.0 if hidden else None)

        def predict(part: Part, seconds: float | None = None) -> np.ndarray:
            shape = (len(problem.features[part]), columns)
            table = _table(job, prepared.requests[part], shape, seconds)
            valid = _valid(table, len(problem.labels), scores)
            if part != "holdout" and not valid.all():
                raise Stopped("error", GARBLED)
            return np.where(valid[:, None], table, np.nan)

        try:
            job.ask(request("training.load", program, problem.labels, scores, limits.cpu_seconds))
            tables: dict[Part, np.ndarray] = {"train": predict("train")}
        except Stopped as stopped:
            return result(stopped.verdict, message=stopped.message), {}
        if hidden:
            job.stop_listening()
            try:
                tables["test"] = predict("test")
            except Stopped as stopped:
                verdict = "error" if stopped.verdict == "invalid" else stopped.verdict
                return result(verdict, message=_failed_on_test_rows(stopped), spends_attempt=True), {}
            try:
                # A limit of its own: running out here would lose marks with no message to say why.
                tables["holdout"] = predict("holdout", limits.cpu_seconds)
            except Stopped:
                tables["holdout"] = np.full((len(problem.features["holdout"]), columns), np.nan)
        predictions = {part: _predictions(tables[part], problem, scores) for part in PARTS if part in tables}
        return result("graded", spends_attempt=hidden), predictions


def _table(job: Job, message: bytes, shape: tuple[int, int], seconds: float | None) -> np.ndarray:
    if not shape[0]:
        return np.empty(shape)
    size = 8 * shape[0] * shape[1]
    if len(reply := job.ask(message, seconds=seconds, most=size)) != size:
        raise Stopped("error", GARBLED)
    return np.frombuffer(reply).reshape(shape)


def _valid(table: np.ndarray, classes: int, scores: Scores) -> np.ndarray:
    """For each row. The child has checked the same, but the child may lie."""
    with np.errstate(all="ignore"):
        valid = (np.abs(table) <= LARGEST).all(axis=1)
        if classes:
            values = table[:, 0]
            valid &= (values >= 0) & (values < classes) & (values == np.floor(values))
        if scores == "probabilities":
            valid &= are_probabilities(table[:, 1:])
    return valid


def _predictions(table: np.ndarray, problem: Problem, scores: Scores) -> Predictions:
    values, columns = table[:, 0], table[:, 1:]
    if problem.labels:
        values = np.where(np.isnan(values), -1, values).astype(np.int64)
    if scores == "probabilities":
        columns = columns.clip(0, None)
        columns /= columns.sum(axis=1, keepdims=True)
    return Predictions(values, None if scores == "none" else columns)


def _failed_on_test_rows(stopped: Stopped) -> str:
    opening = "The model predicted the training rows, but"
    if stopped.verdict == "invalid":
        return (
            f"{opening} some of its predictions for the hidden test rows were missing or unusable. {ADVICE}"
        )
    if stopped.message:
        return f"{opening} stopped on the hidden test rows. {stopped.message}"
    return f"{opening} raised {stopped.exception or 'an exception'} on the hidden test rows. {ADVICE}"
