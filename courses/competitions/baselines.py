"""Scores to beat: the best constant, and any files that the author names."""

from collections.abc import Iterator

import numpy as np

from courses.competitions.names import CONSTANT
from courses.competitions.scoring import score_on
from courses.marks.locks import lock_contest, lock_contests
from courses.models.competitions import Contest
from exercises import queue
from exercises.context import GradingContext
from exercises.kinds import Entry
from exercises.kinds.code import CodeKind, program_with
from exercises.models import Job
from exercises.submissions import grading_context
from grader.boards.ranks import sort_key
from grader.results import Result, Unreadable
from grader.sandbox import Sandbox

_DUMMY = "from sklearn import dummy\ndef train(X, y):\n    return dummy.{}.fit(X, y)\n"


def order_baselines(contest: Contest) -> None:
    queue.enqueue("baselines", contest.pk, contest.owner, Job.Priority.BACKGROUND)


def baseline_results(contest: Contest, context: GradingContext) -> Iterator[tuple[str, Result]]:
    if labels := context.problem.labels:
        positive = np.array(labels[:1]).tolist()
        models = ["DummyClassifier()", f"DummyClassifier(strategy='constant', constant={positive!r})"]
    else:
        models = ["DummyRegressor()", "DummyRegressor(strategy='median')"]

    def on_training_rows(result: Result) -> float:
        score = score_on("train", result, contest.metric_name)
        return sort_key(contest.metric, score[0]) if score else np.inf

    yield CONSTANT, min((run_code(context, _DUMMY.format(model)) for model in models), key=on_training_rows)
    for name, file in _named(contest).items():
        yield name, run_code(context, context.definition.files.get(file, ""))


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
