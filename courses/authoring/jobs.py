"""Jobs that the editor queues and waits for, since the web process runs no author's Python."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from courses.authoring.contents import Manifest
from courses.models import Member
from courses.models.authoring import EditorJob
from exercises import queue
from exercises.faults import Fault, InvalidCourse
from exercises.folders import digest
from exercises.models import Job
from exercises.submissions import Refused
from grader.sandbox import Sandbox

TASK = "editor"
MAX_WAITING = 60
KEPT_FOR = timedelta(days=2)
REPORT_EVERY_SECONDS = 0.3

Outcome = dict[str, Any]
# Called in the job's last transaction.
Finish = Callable[[], Outcome]


def send(member: Member, task: str, manifest: Manifest, *, reuse: bool = True, **arguments: Any) -> EditorJob:
    """Queue a job.

    `task` names a function in `tasks.py`. With `reuse`, an identical earlier job is returned.
    """
    arguments_json = json.dumps({"task": task, "manifest": manifest, **arguments}, sort_keys=True)
    key = digest(f"{member.course.edition}{arguments_json}".encode()) if reuse else ""
    if key and (editor_job := member.editor_jobs.filter(key=key).first()):
        return editor_job
    with transaction.atomic():
        member.editor_jobs.filter(made_at__lt=timezone.now() - KEPT_FOR).exclude(outcome_json="").delete()
        if member.editor_jobs.filter(outcome_json="").count() >= MAX_WAITING:
            raise Refused(f"You have {MAX_WAITING} previews waiting. Let some finish first.", 429)
        editor_job = member.editor_jobs.create(key=key, arguments_json=arguments_json)
        _enqueue(editor_job)
    return editor_job


def send_again(editor_job: EditorJob, **more: Any) -> None:
    """Queue a finished job once more, with further arguments."""
    with transaction.atomic():
        unchanged = EditorJob.objects.filter(pk=editor_job.pk, outcome_json=editor_job.outcome_json)
        if unchanged.update(
            arguments_json=json.dumps(editor_job.arguments | more), outcome_json="", progress=""
        ):
            _enqueue(editor_job)


def _enqueue(editor_job: EditorJob) -> None:
    member = editor_job.member
    # A course's publications take turns, and none holds up its author's previews.
    owner = f"course:{member.course_id}" if editor_job.arguments["task"] == "publish" else member.user.owner
    queue.enqueue(TASK, editor_job.pk, owner, Job.Priority.LIVE)


def reporter(editor_job: EditorJob) -> Callable[[str], None]:
    due = 0.0

    def report(step: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            EditorJob.objects.filter(pk=editor_job.pk).update(progress=step)
            due = time.monotonic() + REPORT_EVERY_SECONDS

    return report


def failure(*faults: Fault) -> Outcome:
    return {"errors": [asdict(fault) for fault in faults]}


def run(job: Job, sandbox: Sandbox) -> queue.Commit:
    if not (editor_job := EditorJob.objects.select_related("member__course").filter(pk=job.subject).first()):
        return queue.nothing
    try:
        # Imported only now, because these tasks import pandas, which the web process avoids.
        finish: Finish = import_string(f"courses.authoring.tasks.{editor_job.arguments['task']}")(
            editor_job, sandbox
        )
    except InvalidCourse as error:
        finish = failure(*error.faults).copy
    return lambda: EditorJob.objects.filter(pk=editor_job.pk).update(outcome_json=json.dumps(finish()))


def give_up(job: Job) -> None:
    outcome = failure(Fault("", 0, "The site could not finish this, and changed nothing. Try again."))
    EditorJob.objects.filter(pk=job.subject).update(key="", outcome_json=json.dumps(outcome))


def give_up_if_orphaned(job: Job) -> None:
    """Give up on the job's subject, if that is an editor's job which nothing else will finish."""
    has_job = Job.objects.filter(task=TASK, subject=job.subject).exists()
    if not has_job and EditorJob.objects.filter(pk=job.subject, outcome_json="").exists():
        give_up(job)
