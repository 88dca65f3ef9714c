"""Receiving an entry, and grading it: at once for a question, in a worker for code."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Literal

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from exercises import queue
from exercises.caching import MB, SizedCache
from exercises.context import GradingContext
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.models import SMALL_BYTES, Blob, Job, Submission, Variant, definition_of
from grader.results import Result, Unreadable
from grader.runs.programs import read_program
from grader.runs.snippets import run_snippet
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.datasets import DataSet

MAX_UPLOAD_MB = 50
MAX_WAITING = 400
# A data set in use is in memory as a table, as an exercise's parts, as `train.csv` and as requests.
COPIES_OF_DATA = 5
RUN_PAUSE_MS = 30
KEEP_FREE_TRIES = timedelta(hours=6)
OUR_FAULT = (
    "We could not grade this because of a fault on our side. It cost you no attempt: please send it again."
)


class Refused(Exception):
    """An action that the rules do not allow. The message says why, and `status` is its HTTP code."""

    def __init__(self, message: str, status: int = 403) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Progress:
    state: Literal["queued", "running", "done"]
    ask_again_ms: int | None = None
    # Once it has been queued for long enough to be worth explaining.
    wait: queue.Wait | None = None


def _job_of(submission: Submission) -> QuerySet[Job]:
    return Job.objects.filter(task="grade", subject=str(submission.pk))


def progress(submission: Submission) -> Progress:
    if submission.verdict:
        return Progress("done")
    waited_ms = max(0, (timezone.now() - submission.received_at) // timedelta(milliseconds=1))
    # Few jobs run at once, so those can be watched closely. A long queue must not slow the site by asking.
    # Runs come many to the second in an exam, and asking sooner than one can end would only delay it.
    least = 3 if submission.mode == Submission.Mode.SUBMIT else RUN_PAUSE_MS
    if not (job := _job_of(submission).filter(lease=None).first()):
        return Progress("running", min(2000, least + waited_ms // 25))
    if job.cancelled:
        return Progress("running", 200)
    wait = queue.wait_of(job) if waited_ms > 500 else None
    longest = 2000
    if wait and wait.is_slow:
        longest = min(20_000, max(longest, 1000 * (wait.seconds or 2 * wait.place) // 4))
    return Progress("queued", min(longest, least + waited_ms // (1 if longest > 2000 else 5)), wait)


def take_in(version: str | None, entry: Entry) -> Result | None:
    """Return the result of a file that cannot be graded, if that shows without running it.

    Otherwise store a large file now, so that the transaction which receives it need not.
    """
    if len(entry.content) > MAX_UPLOAD_MB << 20:
        raise Refused(f"A file can be at most {MAX_UPLOAD_MB} MB.", 413)
    definition = definition_of(version) if version else None
    try:
        if definition:
            definition.kind.parse(definition.spec, entry)
        else:
            read_program(entry.filename, entry.content)
    except Unreadable as error:
        return Result(verdict="invalid", message=str(error), max_score=_points(version))
    if len(entry.content) > SMALL_BYTES:
        Blob.keep(entry.content)
    return None


def receive_code(
    owner: str,
    version: str | None,
    entry: Entry,
    mode: str,
    received_at: datetime,
    refusal: Result | None,
    *,
    in_order: bool = False,
) -> Submission:
    """Store the entry, and queue it unless `take_in` gave a `refusal`. Call this in a transaction.

    With `in_order`, it is graded after all of its owner's earlier jobs, and not only this exercise's.
    """
    filename = PureWindowsPath(entry.filename).name[-255:]
    submission = Submission(
        owner=owner, mode=mode, version_id=version, received_at=received_at, filename=filename
    )
    if refusal:
        # A small one may have been typed, so it is kept.
        submission.content = entry.content if len(entry.content) <= SMALL_BYTES else b""
        _fill_in(submission, refusal)
        submission.save()
        return submission
    is_trial = mode != Submission.Mode.SUBMIT
    if not is_trial and Job.objects.filter(owner=owner).count() >= MAX_WAITING:
        raise Refused(f"You have {MAX_WAITING} submissions waiting. Let some finish first.", 429)
    submission.content = entry.content
    submission.save()
    if is_trial:
        queue.enqueue("grade", submission.pk, owner, Job.Priority.TRIAL, _trial_line(owner))
    else:
        line = owner if in_order else f"{owner}:{version}"
        queue.enqueue("grade", submission.pk, owner, Job.Priority.SUBMISSION, line)
    return submission


def _trial_line(owner: str) -> str:
    return f"{owner}:trial"


def replace_trials(owner: str, version: str | None = None) -> None:
    """End the owner's unfinished Run or snippet or, with `version`, only a Run of that."""
    if waiting := list(Job.objects.filter(line=_trial_line(owner)).values_list("subject", flat=True)):
        trials = Submission.objects.filter(pk__in=waiting)
        for trial in trials.filter(version=version) if version else trials:
            _end_trial(trial, "This was stopped, because you sent something newer.")


def cancel(submission: Submission) -> None:
    """Stop grading it. A Run ends here, and a submission as soon as a worker has seen this."""
    if submission.mode != Submission.Mode.SUBMIT:
        _end_trial(submission, "You cancelled this.")
    elif job := _job_of(submission).first():
        queue.cancel(job)


def _end_trial(trial: Submission, message: str) -> None:
    with transaction.atomic():
        # A worker stops a job whose row has gone, and stores nothing for it.
        if _job_of(trial).delete()[0]:
            replace_result(trial, Result(verdict="cancelled", score=None, message=message))


def cancelled(submission: Submission, job: Job) -> Result:
    """Return the result of a submission whose job was cancelled."""
    spent = job.has_met_hidden_data
    when = (
        "after it had met hidden data, so it spent an attempt" if spent else "before it met any hidden data"
    )
    message, points = f"This was cancelled {when}.", _points(submission.version_id)
    return Result(verdict="cancelled", message=message, max_score=points, spends_attempt=spent)


def _points(version: str | None) -> float:
    return definition_of(version).tested_points if version else 0


def receive_answer(
    owner: str, variant: Variant, entry: Entry, result: Result, received_at: datetime
) -> Submission:
    """Store an answer to a question with the result of marking it."""
    submission = Submission(
        owner=owner,
        version_id=variant.version_id,
        variant=variant,
        received_at=received_at,
        fields=entry.fields,
    )
    _fill_in(submission, result, seed=str(variant.seed))
    submission.save()
    return submission


def _fill_in(submission: Submission, result: Result, **provenance: str) -> None:
    result = result.model_copy(update={"provenance": {"version": submission.version_id or "", **provenance}})
    submission.result = result
    submission.outcome = result.model_dump_json(exclude_defaults=True)
    submission.verdict = result.verdict
    submission.predictions = result.predictions
    submission.finished_at = timezone.now()


def replace_result(submission: Submission, result: Result, **provenance: str) -> None:
    """Store a result with the version and variant that gave it, and leave what follows to the caller."""
    _fill_in(submission, result, **provenance)
    # A result that has scores and brings no predictions was scored from the stored ones.
    predictions = ["predictions"] if result.predictions or not result.rows else []
    submission.save(update_fields=["version", "variant", "outcome", "verdict", "finished_at", *predictions])


def _load_dataset(key: str) -> "tuple[DataSet, int]":
    from grader.data.datasets import DataSet  # It brings pandas, which the web process does without.

    dataset = DataSet.unpack(Blob.read(key))
    size = int(dataset.table.memory_usage(deep=True).sum()) + getattr(dataset.arrays, "nbytes", 0)
    return dataset, COPIES_OF_DATA * size


stored_dataset = SizedCache(_load_dataset, lambda: settings.CACHE_MB * MB)


def grading_context(sandbox: Sandbox, version: str) -> GradingContext:
    definition = definition_of(version)
    return GradingContext(
        sandbox, definition, stored_dataset(definition.dataset) if definition.dataset else None
    )


def grade_submission(submission: Submission, sandbox: Sandbox) -> tuple[Result, GradingContext | None]:
    """Return the result, and the context that gave it. A lesson's snippet has none."""
    if submission.version_id is None:
        return _snippet_result(submission, sandbox), None
    context = grading_context(sandbox, submission.version_id)
    hidden = submission.mode == Submission.Mode.SUBMIT
    result = grade(context.definition, context.definition.spec, submission.entry, context, hidden=hidden)
    return result, context


def _snippet_result(submission: Submission, sandbox: Sandbox) -> Result:
    try:
        return run_snippet(sandbox, read_program(submission.filename, submission.content))
    except Unreadable as error:
        return Result(verdict="invalid", message=str(error))


def our_fault(submission: Submission) -> Result:
    points = _points(submission.version_id)
    return Result(verdict="platform_error", score=None, max_score=points, message=OUR_FAULT)


def delete_old_runs() -> None:
    old = Submission.objects.exclude(mode="submit").filter(received_at__lt=timezone.now() - KEEP_FREE_TRIES)
    if batch := list(old.exclude(verdict="").values_list("pk", flat=True)[:200]):
        Submission.objects.filter(pk__in=batch).only("pk").delete()
