"""Scores to beat: the best constant, and any files that the author names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from courses.competitions.names import CONSTANT, NAIVE
from courses.competitions.scoring import score_on
from courses.marks.locks import lock_contest, lock_contests
from courses.models.competitions import Contest
from exercises import queue
from exercises.context import GradingContext
from exercises.kinds import Entry
from exercises.kinds.code import CodeKind, program_with
from exercises.kinds.model import ModelKind
from exercises.models import Job
from exercises.submissions import grading_context
from grader.boards.ranks import sort_key
from grader.results import Part, Result, Unreadable
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.problems import Predictions, Problem


def order_baselines(contest: Contest) -> None:
    queue.enqueue("baselines", contest.pk, contest.owner, Job.Priority.BACKGROUND)


def baseline_results(contest: Contest, context: GradingContext) -> Iterator[tuple[str, Result]]:
    problem = context.problem
    yield CONSTANT, _best_guess(contest, context, _constants(problem))
    if naive := _naive_forecasts(problem):
        yield NAIVE, _best_guess(contest, context, naive)
    for name, file in _named(contest).items():
        yield name, run_code(context, context.definition.files.get(file, ""))


def _constants(problem: "Problem") -> list[dict[Part, "Predictions"]]:
    """Return the predictions of each constant worth trying, with the training rows' shares as its scores."""
    from grader.data.problems import Predictions  # It brings pandas.

    known, classes = problem.truths["train"], len(problem.labels)
    shares = np.bincount(known, minlength=classes) / len(known) if classes else None
    constants = (
        [known.mean(), np.median(known)]
        if shares is None
        else [problem.labels.index(problem.targets["train"].mode()[0]), *range(min(classes, 10))]
    )
    sizes = {part: len(truth) for part, truth in problem.truths.items()}
    return [
        {
            part: Predictions(np.full(size, constant), None if shares is None else np.tile(shares, (size, 1)))
            for part, size in sizes.items()
        }
        for constant in dict.fromkeys(constants)
    ]


def _naive_forecasts(problem: "Problem") -> list[dict[Part, "Predictions"]]:
    from grader.data.problems import Predictions  # They bring pandas.
    from grader.data.timelines import naive_forecasts

    def of(values: np.ndarray) -> Predictions:
        return Predictions(values, np.eye(len(problem.labels))[values] if problem.labels else None)

    pairs = zip(naive_forecasts(problem, "test"), naive_forecasts(problem, "holdout"), strict=True)
    return [{"test": of(test), "holdout": of(holdout)} for test, holdout in pairs]


def _best_guess(
    contest: Contest, context: GradingContext, guesses: list[dict[Part, "Predictions"]]
) -> Result:
    """Return the result of the guess that does best on the training rows or, failing those, the test rows."""
    kind, task = context.definition.kind, context.definition.spec
    assert isinstance(kind, ModelKind)

    def scored(predictions: dict[Part, "Predictions"]) -> Result:
        try:
            return kind.score(task, predictions, context, Result(verdict="graded"))
        except Unreadable as error:
            return Result(verdict="invalid", message=str(error))

    def rank(result: Result) -> float:
        score = score_on("train", result, contest.metric_name) or score_on(
            "test", result, contest.metric_name
        )
        return sort_key(contest.metric, score[0]) if score else np.inf

    return min(map(scored, guesses), key=rank)


def run_code(context: GradingContext, source: str) -> Result:
    """Run a baseline's code as an entry, even where entrants may send only prediction files."""
    kind = context.definition.kind
    assert isinstance(kind, CodeKind)
    try:
        program = program_with("train", Entry(filename="baseline.py", content=source.encode()))
    except Unreadable as error:
        return Result(verdict="invalid", message=str(error))
    return kind.execute(context.definition.spec, program, context, hidden=True)


def _named(contest: Contest) -> dict[str, str]:
    return getattr(contest.item.assignment.rules, "baselines", {})


def score_baselines(job: Job, sandbox: Sandbox) -> queue.Commit:
    if not (contest := Contest.objects.filter(pk=int(job.subject)).first()):
        return queue.nothing
    baselines = [
        {
            "name": name,
            "public": score_on("test", result, contest.metric_name),
            "private": score_on("holdout", result, contest.metric_name),
            "fault": "" if result.verdict == "graded" else result.message,
        }
        for name, result in baseline_results(contest, grading_context(sandbox, contest.version_id))
    ]

    def commit() -> None:
        current = lock_contest(contest.pk)
        current.baselines = baselines
        current.save(update_fields=["baselines"])
        # A publication while this job ran could not queue another.
        if (current.version_id, _named(current)) != (contest.version_id, _named(contest)):
            order_baselines(current)

    return commit


def lock(job: Job) -> None:
    """Lock the contest that is the job's subject."""
    lock_contests(Contest.objects.filter(pk=int(job.subject)))
