"""The queue: jobs are rows, claimed under a short lease and finished exactly once.

Owners take turns. Each has at most one job running, and when it ends their others go to the back.
"""

import logging
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from celery import current_app
from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from exercises.models import Job, Worker
from grader.sandbox import Sandbox

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=10)
MAX_TRIES = 5
SUSPECT_AFTER = 2
WAKE_UP = "foldwise.work"


# In a table of tasks, the entry that gives up on a job whose own task is not there.
UNKNOWN = "*"

T = TypeVar("T")
Commit = Callable[[], object]


def nothing(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Task:
    # Does the slow part and writes nothing. What it returns runs in the job's last transaction.
    run: Callable[[Job, Sandbox], Commit]
    # Called instead, in that transaction, when the job has used all its tries.
    give_up: Callable[[Job], object] = nothing
    # Takes, before the job's own row, any lock that others hold while they queue this job.
    lock: Callable[[Job], object] = nothing


@dataclass(frozen=True)
class Periodic:
    """Work that each worker does whenever the clock passes a multiple of so many seconds."""

    run: Callable[[], object]
    seconds: int


def each_alone(function: Callable[[T], object], things: Iterable[T]) -> None:
    """Call the function on each thing, and log one that fails without stopping the rest."""
    for thing in things:
        try:
            function(thing)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("%s failed on %r", function.__name__, thing)


def enqueue(task: str, subject: object, owner: str, priority: int, **arguments: Any) -> None:
    """Add a job, unless the same one is already there."""
    job = Job(task=task, subject=str(subject), owner=owner, priority=priority, arguments=arguments)
    Job.objects.bulk_create([job], ignore_conflicts=True)
    transaction.on_commit(wake)


def wake() -> None:
    try:
        current_app.send_task(WAKE_UP, retry=False, ignore_result=True)
    except Exception as error:
        # The job is safe in the database, where the sweeper finds it.
        logger.warning("The broker took no wake-up call: %s", error)


def claimable() -> QuerySet[Job]:
    busy = Job.objects.filter(lease__isnull=False).values("owner")
    return Job.objects.exclude(owner__in=busy).order_by("priority", "queued_at", "id")


def claim(*, suspects: bool = True) -> Job | None:
    """With `suspects` false, no job that has already failed repeatedly."""
    while job := (claimable() if suspects else claimable().filter(tries__lt=SUSPECT_AFTER)).first():
        job.lease, job.tries = uuid.uuid4(), job.tries + 1
        try:
            if Job.objects.filter(pk=job.pk, lease=None).update(
                lease=job.lease, leased_until=Now() + LEASE, tries=F("tries") + 1
            ):
                return job
        except IntegrityError:
            # Another slot has just taken a job of the same owner.
            continue
    return None


def perform(job: Job, sandbox: Sandbox, tasks: Mapping[str, Task]) -> None:
    task, started = tasks.get(job.task) or tasks[UNKNOWN], timezone.now()
    gives_up = job.tries > MAX_TRIES or job.task not in tasks
    commit = partial(task.give_up, job) if gives_up else task.run(job, sandbox)
    with transaction.atomic():
        task.lock(job)
        # No row means that the lease ran out, and the job is another worker's to finish.
        if Job.objects.filter(pk=job.pk, lease=job.lease).delete()[0]:
            commit()
            Job.objects.filter(owner=job.owner).update(queued_at=Now())
            transaction.on_commit(lambda: _log_finished(job, started, gives_up))


def _log_finished(job: Job, started: datetime, gave_up: bool) -> None:
    facts = {"task": job.task, "subject": job.subject, "owner": job.owner, "tries": job.tries}
    spans = {"waited_ms": started - job.queued_at, "ran_ms": timezone.now() - started}
    extra = {"facts": facts | {name: round(span.total_seconds() * 1000) for name, span in spans.items()}}
    if not gave_up:
        live = job.priority == Job.Priority.LIVE
        logger.log(logging.INFO if live else logging.DEBUG, "Job finished", extra=extra)
    else:
        logger.error("Job given up", extra=extra)


def renew(jobs: Iterable[Job], by: timedelta = LEASE) -> None:
    _held(jobs).update(leased_until=Now() + by)


def hand_back(jobs: Iterable[Job]) -> None:
    """Return jobs that their worker cannot finish through no fault of theirs."""
    _held(jobs).update(lease=None, leased_until=None, tries=F("tries") - 1)


def release_expired() -> None:
    expired = Job.objects.filter(lease__isnull=False, leased_until__lt=Now())
    if expired.exists():
        with transaction.atomic():
            # A worker that was cut off mid-transaction may still hold its row.
            free = list(expired.select_for_update(skip_locked=True).values_list("pk", flat=True))
            Job.objects.filter(pk__in=free).update(lease=None, leased_until=None)


def _held(jobs: Iterable[Job]) -> QuerySet[Job]:
    jobs = list(jobs)
    return Job.objects.filter(pk__in=[job.pk for job in jobs], lease__in=[job.lease for job in jobs])


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - LEASE)


def is_running_for(owner: str) -> bool:
    return Job.objects.filter(owner=owner, lease__isnull=False).exists()


def place_of(job: Job) -> int:
    """1 for the job that starts next. Owners take turns, so each one ahead counts once."""
    earlier = Q(priority__lt=job.priority) | Q(priority=job.priority, queued_at__lt=job.queued_at)
    ahead = Job.objects.filter(earlier, lease=None).exclude(owner=job.owner).values("owner").distinct()
    own = Job.objects.filter(owner=job.owner, lease=None, pk__lt=job.pk)
    return 1 + ahead.count() + own.count()
