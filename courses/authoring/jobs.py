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
from courses.models.authoring import Errand
from exercises import queue
from exercises.faults import Fault, InvalidCourse
from exercises.folders import digest
from exercises.models import Job
from exercises.submissions import Refused
from grader.sandbox import Sandbox

TASK = "errand"
MAX_WAITING = 60
KEPT_FOR = timedelta(days=2)
REPORT_EVERY_SECONDS = 0.3

Outcome = dict[str, Any]
# Called in the job's last transaction.
Finish = Callable[[], Outcome]


def send(member: Member, task: str, manifest: Manifest, *, reuse: bool = True, **arguments: Any) -> Errand:
    """Queue a job.

    `task` names a function in `tasks.py`. With `reuse`, an identical earlier job is returned.
    """
    order = json.dumps({"task": task, "manifest": manifest, **arguments}, sort_keys=True)
    key = digest(f"{member.course.edition}{order}".encode()) if reuse else ""
    if key and (errand := member.errands.filter(key=key).first()):
        return errand
    with transaction.atomic():
        member.errands.filter(made_at__lt=timezone.now() - KEPT_FOR).exclude(ending="").delete()
        if member.errands.filter(ending="").count() >= MAX_WAITING:
            raise Refused(f"You have {MAX_WAITING} previews waiting. Let some finish first.", 429)
        errand = member.errands.create(key=key, order=order)
        # A course's publications take turns, and none holds up its author's previews.
        owner = f"course:{member.course_id}" if task == "publish" else member.user.owner
        queue.enqueue(TASK, errand.pk, owner, Job.Priority.LIVE)
    return errand


def reporter(errand: Errand) -> Callable[[str], None]:
    due = 0.0

    def report(step: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            Errand.objects.filter(pk=errand.pk).update(progress=step)
            due = time.monotonic() + REPORT_EVERY_SECONDS

    return report


def failure(*faults: Fault) -> Outcome:
    return {"errors": [asdict(fault) for fault in faults]}


def _run(job: Job, sandbox: Sandbox) -> queue.Commit:
    if not (errand := Errand.objects.select_related("member__course").filter(pk=job.subject).first()):
        return lambda: None
    try:
        # Imported only now, because these tasks import pandas, which the web process avoids.
        finish: Finish = import_string(f"courses.authoring.tasks.{errand.arguments['task']}")(errand, sandbox)
    except InvalidCourse as error:
        finish = failure(*error.faults).copy
    return lambda: Errand.objects.filter(pk=errand.pk).update(ending=json.dumps(finish()))


def _give_up(job: Job) -> None:
    outcome = failure(Fault("", 0, "The site could not finish this, and changed nothing. Try again."))
    Errand.objects.filter(pk=job.subject).update(key="", ending=json.dumps(outcome))


queue.TASKS[TASK] = queue.Task(_run, _give_up)
