"""Receiving an entry, and grading it: at once for a question, in a worker for code."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Literal

from django.utils import timezone

from exercises import queue
from exercises.context import GradingContext
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.models import Blob, Job, Submission, Variant, definition_of
from grader.results import Result, Unreadable
from grader.runs.programs import read_program
from grader.runs.snippets import run_snippet
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.data.datasets import DataSet

MAX_UPLOAD_MB = 50
MAX_WAITING = 400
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
    # Its job, once it has been queued for long enough to be worth explaining.
    held_up: Job | None = None


def progress(submission: Submission) -> Progress:
    if submission.verdict:
        return Progress("done")
    waited_ms = (timezone.now() - submission.received_at) // timedelta(milliseconds=1)
    job = Job.objects.filter(task="grade", subject=str(submission.pk), lease=None).first()
    # Few jobs run at once, so those can be watched closely. A long queue must not slow the site by asking.
    pause = min(2000, 3 + max(0, waited_ms) // (5 if job else 25))
    return Progress("queued" if job else "running", pause, job if waited_ms > 500 else None)


def receive_code(
    owner: str, version: str | None, entry: Entry, mode: str, received_at: datetime
) -> Submission:
    """Store the entry and queue it. Call this in a transaction."""
    if len(entry.content) > MAX_UPLOAD_MB << 20:
        raise Refused(f"A file can be at most {MAX_UPLOAD_MB} MB.", 413)
    if Job.objects.filter(owner=owner).count() >= MAX_WAITING:
        raise Refused(f"You have {MAX_WAITING} submissions waiting. Let some finish first.", 429)
    submission = Submission.objects.create(
        owner=owner,
        mode=mode,
        version_id=version,
        received_at=received_at,
        filename=PureWindowsPath(entry.filename).name[-255:],
        content=entry.content,
    )
    queue.enqueue("grade", submission.pk, owner, Job.Priority.LIVE)
    return submission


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
    submission.save(update_fields=["version", "variant", "outcome", "verdict", "predictions", "finished_at"])


@lru_cache(maxsize=16)
def stored_dataset(key: str) -> "DataSet":
    from grader.data.datasets import DataSet  # It brings pandas, which the web process does without.

    return DataSet.unpack(Blob.read(key))


@lru_cache(maxsize=32)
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
        return run_snippet(sandbox, read_program(submission.filename, submission.entry.content))
    except Unreadable as error:
        return Result(verdict="invalid", message=str(error))


def our_fault(submission: Submission) -> Result:
    points = definition_of(submission.version_id).points if submission.version_id else 0
    return Result(verdict="platform_error", score=None, max_score=points, message=OUR_FAULT)


def delete_old_runs() -> None:
    old = Submission.objects.exclude(mode="submit").filter(received_at__lt=timezone.now() - KEEP_FREE_TRIES)
    if batch := list(old.exclude(verdict="").values_list("pk", flat=True)[:200]):
        Submission.objects.filter(pk__in=batch).only("pk").delete()
