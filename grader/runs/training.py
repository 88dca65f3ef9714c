"""Trains a student's model in the sandbox and collects its predictions. It scores nothing."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from grader.data.problems import Inputs, Predictions, Problem
from grader.inside.predictions import LARGEST, MOST_CLUSTERS, are_probabilities
from grader.inside.training import Predictor
from grader.marking.scoring import Scores
from grader.results import Part, Result
from grader.runs import forecasts
from grader.runs.batches import Batch, batch_of
from grader.runs.programs import Program
from grader.sandbox import Sandbox, Stopped
from grader.sandbox.job import GARBLED, Job, request
from grader.schema import Limits

ADVICE = (
    'The usual causes are a category that the training rows lack (try handle_unknown="ignore"), a missing '
    "value in a column that had none (try SimpleImputer), and a predict that works only on the "
    "training rows."
)
LOOKS_AHEAD = (
    "Your predict uses later rows: a prediction changes when the rows after it are removed, as with "
    "shift(-1), a centred window or a mean over all of X. A forecast cannot know them, so hidden rows are "
    "then predicted one step at a time, from the rows up to that step."
)
ONLY_NEEDED = (
    "Running all of your code passed a limit or ended Python, so it was run again with only the statements "
    "that train needs."
)
# A top level that took less than this share of the time is not what made `train` run out of it.
NEGLIGIBLE = 0.02
HIDDEN: tuple[Part, ...] = ("test", "holdout")

Outcome = tuple[Result, dict[Part, Predictions]]


class Wanted(NamedTuple):
    """What the criteria need of a run, besides predictions."""

    # The training rows, predicted unannounced among the hidden ones.
    unannounced: bool = False
    expected_score: bool = False
    # False for our own programs, which are known not to look ahead.
    look_ahead_check: bool = True


@dataclass
class _Prepared:
    """The requests for one problem, serialised once. Only the training rows' labels are among them."""

    train: bytes
    room: int
    batches: dict[tuple[Part, bool], Batch] = field(default_factory=dict)


_prepared: WeakKeyDictionary[Problem, _Prepared] = WeakKeyDictionary()


def _prepare(problem: Problem) -> _Prepared:
    if problem not in _prepared:
        # The child holds the rows and our copies of them, which should not use up the student's memory.
        size = sum(int(rows.memory_usage(deep=True).sum()) for rows in problem.features.values())
        size += sum(arrays.nbytes for arrays in problem.arrays.values())
        _prepared[problem] = _Prepared(request("training.train", *problem.training_arguments), 4 * size)
    return _prepared[problem]


def run_model(
    sandbox: Sandbox,
    program: Program,
    problem: Problem,
    limits: Limits,
    *,
    scores: Scores,
    hidden: bool,
    wanted: Wanted = Wanted(),  # noqa: B008
) -> Outcome:
    """Predict every part, or with `hidden=False` the training rows. A failure gives no predictions."""
    run = _Run(sandbox, program, problem, limits, scores if problem.labels else "none", hidden, wanted)
    first = run.outcome()
    if not run.top_level_may_be_at_fault:
        return first
    again = replace(run, only_needed=True)
    result, predictions = again.outcome()
    if not again.is_loaded:
        return first
    return result.model_copy(update={"notes": [ONLY_NEEDED, *result.notes]}), predictions


@dataclass
class _Run:
    sandbox: Sandbox
    program: Program
    problem: Problem
    limits: Limits
    scores: Scores
    hidden: bool
    wanted: Wanted
    only_needed: bool = False
    is_loaded: bool = field(default=False, init=False)
    top_level_may_be_at_fault: bool = field(default=False, init=False)

    def outcome(self) -> Outcome:
        with self._job() as job:
            result = partial(job.transcript.result, score=0.0 if self.hidden else None)
            try:
                training, expected = self._train(job)
            except Stopped as stopped:
                return result(stopped.verdict, message=stopped.message), {}
            predictions: dict[Part, Predictions] = {"train": self._predictions(training, expected)}
            if not self.hidden:
                return result("graded"), predictions
            job.stop_listening()
            try:
                tables = {part: self._predict_batch(job, part) for part in HIDDEN}
            except Stopped as stopped:
                return _failed_on_test_rows(result, stopped), {}
        if self.problem.steps and self.wanted.look_ahead_check and (parts := self._looking_ahead(tables)):
            if "test" in parts and LOOKS_AHEAD not in job.transcript.notes:
                job.transcript.notes.append(LOOKS_AHEAD)
            try:
                self._redo_step_by_step(tables, parts)
            except Stopped as stopped:
                return _failed_on_test_rows(result, stopped), {}
        for part, table in tables.items():
            batch = self._batch(part)
            among = None if batch.training is None else self._predictions(table[batch.training], None).values
            predictions[part] = replace(self._predictions(table[batch.own], expected), training=among)
        return result("graded", spends_attempt=True), predictions

    @cached_property
    def _predictor(self) -> Predictor:
        problem = self.problem
        predictor = Predictor(problem.labels, self.scores, self.limits.cpu_seconds)
        if problem.task == "clustering":
            # The classes' names and number are hidden too.
            return replace(predictor, labels=(), scores="none", task="clustering")
        return predictor if problem.supervised else replace(predictor, task="anomaly")

    @contextmanager
    def _job(self) -> Iterator[Job]:
        with self.sandbox.job(self.limits, datasets=False, room=_prepare(self.problem).room) as job:
            job.place(self.problem.train_filename, self.problem.train_file)
            yield job

    def _load(self, job: Job, seconds: float | None = None) -> None:
        job.ask(request("training.load", self.program, self._predictor, self.only_needed), seconds=seconds)
        self.is_loaded = True

    def _train(self, job: Job) -> tuple[np.ndarray, float | None]:
        """Return the predictions for the training rows, and the score that the student expects."""
        problem, loading_seconds = self.problem, math.inf
        try:
            self._load(job)
            loading_seconds = job.cpu_seconds
            table = self._table(job, _prepare(problem).train, len(problem.targets["train"]))
        except Stopped as stopped:
            was_slow = stopped.verdict == "timeout" and loading_seconds > NEGLIGIBLE * self.limits.cpu_seconds
            died_loading = not (self.is_loaded or job.alive)
            self.top_level_may_be_at_fault = was_slow or died_loading or stopped.verdict == "out_of_memory"
            raise
        expected = math.nan
        if self.wanted.expected_score:
            expected = float(_numbers(job, request("training.expected_score"), 1, 1)[0, 0])
        if problem.steps and self.wanted.look_ahead_check:
            predict = self._predict_within_limit(job)
            if forecasts.looks_ahead_in_training(
                predict, problem.inputs("train"), problem.steps["train"], table
            ):
                job.transcript.notes.append(LOOKS_AHEAD)
            if not job.alive:
                raise Stopped(
                    "error", "predict ended Python, or passed a limit, on the earliest training rows."
                )
        return table, expected if math.isfinite(expected) else None

    def _batch(self, part: Part) -> Batch:
        batches, key = _prepare(self.problem).batches, (part, self.wanted.unannounced)
        if key not in batches:
            batches[key] = batch_of(self.problem, part, with_training=self.wanted.unannounced)
        return batches[key]

    def _predict_batch(self, job: Job, part: Part) -> np.ndarray:
        """Predict a part within a limit of its own. Nothing that goes wrong in the holdout may show."""
        batch = self._batch(part)
        try:
            return self._table(
                job, batch.request, len(batch.inputs), self.limits.cpu_seconds, part == "holdout"
            )
        except Stopped:
            if part == "test":
                raise
            return np.full((len(batch.inputs), self._predictor.columns), np.nan)

    def _predict_within_limit(self, job: Job) -> forecasts.Predict:
        """Return a function whose calls share one limit."""
        deadline = job.cpu_seconds + self.limits.cpu_seconds

        def predict(inputs: Inputs) -> np.ndarray:
            if not job.alive or (left := deadline - job.cpu_seconds) <= 0:
                raise Stopped(
                    "timeout", f"It ran out of CPU time (the limit is {self.limits.cpu_seconds:g} s)."
                )
            return self._table(job, request("training.predict", inputs), len(inputs), left)

        return predict

    @contextmanager
    def _fresh_copy(self) -> Iterator[Job]:
        """Yield a process that has trained the model again, and has seen no hidden row."""
        with self._job() as job:
            job.stop_listening()
            # The first run kept to the limit. This one must not fail for being a little slower.
            self._load(job, 2 * self.limits.cpu_seconds)
            job.ask(
                request("training.fit", *self.problem.training_arguments), seconds=2 * self.limits.cpu_seconds
            )
            yield job

    def _looking_ahead(self, tables: dict[Part, np.ndarray]) -> tuple[Part, ...]:
        """Return the parts whose predictions a fresh copy of the model does not confirm."""
        rng = np.random.default_rng([self.problem.secret, zlib.crc32(self.program.text.encode())])
        left = HIDDEN
        with suppress(Stopped), self._fresh_copy() as job:
            check = forecasts.LookAheadCheck(self._predict_within_limit(job), rng)
            while left and check.confirms(self._batch(left[0]), tables[left[0]]):
                left = left[1:]
        return left

    def _redo_step_by_step(self, tables: dict[Part, np.ndarray], parts: tuple[Part, ...]) -> None:
        for part in parts:
            tables[part][self._batch(part).own] = np.nan
        with nullcontext() if "test" in parts else suppress(Stopped), self._fresh_copy() as job:
            for part in parts:
                predict = self._predict_within_limit(job)
                if part == "holdout":
                    predict = partial(self._predict_or_nothing, predict)
                for rows, predicted in forecasts.step_by_step(predict, self._batch(part)):
                    tables[part][rows] = predicted

    def _predict_or_nothing(self, predict: forecasts.Predict, inputs: Inputs) -> np.ndarray:
        try:
            return predict(inputs)
        except Stopped:
            return np.full((len(inputs), self._predictor.columns), np.nan)

    def _table(
        self, job: Job, message: bytes, rows: int, seconds: float | None = None, may_have_gaps: bool = False
    ) -> np.ndarray:
        table = _numbers(job, message, rows, self._predictor.columns, seconds)
        classes = MOST_CLUSTERS if self.problem.task == "clustering" else len(self.problem.labels)
        valid = _valid(table, classes, self._predictor.scores)
        if not (may_have_gaps or valid.all()):
            raise Stopped("error", GARBLED)
        return np.where(valid[:, None], table, np.nan)

    def _predictions(self, table: np.ndarray, expected: float | None) -> Predictions:
        values, columns = table[:, 0], table[:, 1:]
        if self.problem.labels:
            values = np.where(np.isnan(values), -1, values).astype(np.int64)
        if self._predictor.scores == "probabilities":
            columns = columns.clip(0, None)
            columns /= columns.sum(axis=1, keepdims=True)
        return Predictions(values, columns if columns.shape[1] else None, expected=expected)


def _numbers(job: Job, message: bytes, rows: int, columns: int, seconds: float | None = None) -> np.ndarray:
    if not rows:
        return np.empty((rows, columns))
    size = 8 * rows * columns
    if len(reply := job.ask(message, seconds=seconds, most=size)) != size:
        raise Stopped("error", GARBLED)
    return np.frombuffer(reply).reshape(rows, columns)


def _valid(table: np.ndarray, classes: int, scores: str) -> np.ndarray:
    """Judge each row. The child has checked the same, but the child may lie."""
    with np.errstate(all="ignore"):
        valid = (np.abs(table) <= LARGEST).all(axis=1)
        if classes:
            values = table[:, 0]
            valid &= (values >= 0) & (values < classes) & (values == np.floor(values))
        if scores == "probabilities":
            valid &= are_probabilities(table[:, 1:])
    return valid


def _failed_on_test_rows(result: "partial[Result]", stopped: Stopped) -> Result:
    if stopped.verdict == "invalid":
        what = f"some of its predictions for the hidden test rows were missing or unusable. {ADVICE}"
    elif stopped.message:
        what = f"stopped on the hidden test rows. {stopped.message}"
    else:
        what = f"raised {stopped.exception or 'an exception'} on the hidden test rows. {ADVICE}"
    verdict = "error" if stopped.verdict == "invalid" else stopped.verdict
    return result(verdict, message=f"The model predicted the training rows, but {what}", spends_attempt=True)
