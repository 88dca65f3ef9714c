"""The queue: jobs are rows, claimed under a short lease and finished exactly once.

Nobody knows beforehand how long a student's code takes, so it gets a short slice at once. If it needs more,
it goes on where a slot is free, and otherwise waits its turn among the slow jobs and starts again. Owners
take turns: each has at most one job of a priority running, and when it ends their others go to the back.
"""

import logging
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple, TypeVar

from celery import current_app
from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import Avg, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Now
from django.utils import timezone

from exercises.models import Job, Worker
from grader.sandbox import Sandbox, turns

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=10)
MAX_TRIES = 5
SUSPECT_AFTER = 2
WAKE_UP = "foldwise.work"
SLICE_SECONDS = 0.6
# Of the slots' time, while slow jobs wait too.
BACKGROUND_SHARE = 0.25

Priority = Job.Priority
SLICED = (Priority.TRIAL, Priority.SUBMISSION)
IN_SLOTS = (Priority.SLOW, Priority.BACKGROUND, Priority.IDLE)
ORDER = (*SLICED, Priority.LIVE, *IN_SLOTS, Priority.OUTBOUND)
# Nobody is waiting at a page for these.
UNWATCHED = (Priority.BACKGROUND, Priority.IDLE, Priority.OUTBOUND)
# With more jobs than cores, the kernel then runs the quick ones first.
NICENESS = {Priority.SUBMISSION: 3} | dict.fromkeys(IN_SLOTS, turns.SLOW_NICENESS)

# In a table of tasks, the entry that gives up on a job whose own task is not there.
UNKNOWN = "*"

_UNCLAIMED = {"lease": None, "leased_until": None, "tries": F("tries") - 1}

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
    # Called in the last transaction of a job that was cancelled.
    cancel: Callable[[Job], object] = nothing


@dataclass(frozen=True)
class Periodic:
    """Work that each worker does whenever the clock passes a multiple of so many seconds."""

    run: Callable[[], object]
    seconds: int
    at_start: bool = True


def each_alone(function: Callable[[T], object], things: Iterable[T]) -> None:
    """Call the function on each thing, and log one that fails without stopping the rest."""
    for thing in things:
        try:
            function(thing)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("%s failed on %r", function.__name__, thing)


def enqueue(task: str, subject: object, owner: str, priority: int, line: str = "", **arguments: Any) -> None:
    """Add a job, unless the same one is already there. Without a `line`, it joins its owner's."""
    job = Job(
        task=task,
        subject=str(subject),
        owner=owner,
        line=line or owner,
        priority=priority,
        arguments=arguments,
    )
    Job.objects.bulk_create([job], ignore_conflicts=True)
    transaction.on_commit(wake)


def cancel(job: Job) -> None:
    """Have a job stopped and ended by its task's `cancel`, unless it finishes first."""
    with transaction.atomic():
        Job.objects.filter(pk=job.pk).update(cancelled=True, priority=Priority.TRIAL, queued_at=Now())
        # Ending it need not wait for the jobs before it.
        Job.objects.filter(pk=job.pk, lease=None).update(line=f"cancelled:{job.pk}")
        transaction.on_commit(wake)


def wake() -> None:
    try:
        current_app.send_task(WAKE_UP, retry=False, ignore_result=True)
    except Exception as error:
        # The job is safe in the database, where the sweeper finds it.
        logger.warning("The broker took no wake-up call: %s", error)


def claimable(priority: int | None = None) -> QuerySet[Job]:
    """Return the jobs, of one priority or of any, that nothing stops from starting."""
    running = Job.objects.filter(lease__isnull=False)
    jobs = Job.objects.exclude(line__in=running.values("line"))
    if priority is None:
        return jobs
    jobs = jobs.filter(priority=priority).exclude(owner__in=running.filter(priority=priority).values("owner"))
    return jobs.filter(~Exists(_before_in_line())) if priority == Priority.SUBMISSION else jobs


def _before_in_line() -> QuerySet[Job]:
    return Job.objects.filter(line=OuterRef("line"), pk__lt=OuterRef("pk")).exclude(
        priority=Priority.BACKGROUND
    )


def claim(priorities: Sequence[int] = ORDER, *, suspects: bool = True, last_task: str = "") -> Job | None:
    """Take the next job of the first of these priorities that has one.

    With `suspects` false, take none that has failed repeatedly. `last_task` is the last background job's.
    """
    waiting = set(Job.objects.filter(lease=None).values_list("priority", flat=True).distinct())
    for priority in (each for each in priorities if each in waiting):
        jobs = claimable(priority) if suspects else claimable(priority).filter(tries__lt=SUSPECT_AFTER)
        while job := _next(jobs, priority, last_task):
            job.lease, job.tries = uuid.uuid4(), job.tries + 1
            try:
                if Job.objects.filter(pk=job.pk, lease=None, priority=priority).update(
                    lease=job.lease, leased_until=Now() + LEASE, tries=F("tries") + 1
                ):
                    return job
            except IntegrityError:
                # Another worker has just taken a job of the same line.
                continue
    return None


def _next(jobs: QuerySet[Job], priority: int, last_task: str) -> Job | None:
    if priority == Priority.TRIAL:
        # The newest first, so that a burst of slow Runs does not hold up the ones after it.
        return jobs.order_by("queued_at", "id").last()
    if priority == Priority.BACKGROUND:
        # Tasks take turns, so that a regrade of a whole class does not hold up an exam's variants.
        jobs = jobs.order_by("task", "queued_at", "id")
        return jobs.filter(task__gt=last_task).first() or jobs.first()
    return jobs.order_by("queued_at", "id").first()


def go_on_as_slow(job: Job) -> bool:
    """Make a running job slow, and return True, unless that would take another slow job's turn."""
    has_one = Job.objects.filter(owner=job.owner, priority=Priority.SLOW).exists()
    if has_one or claimable(Priority.SLOW).exists():
        return False
    if not _held([job]).filter(cancelled=False).update(priority=Priority.SLOW):
        return False
    job.priority = Priority.SLOW
    return True


def perform(
    job: Job, sandbox: Sandbox, tasks: Mapping[str, Task], may_go_on: Callable[[Job], bool] = lambda _: True
) -> bool:
    """Run a claimed job. Return False if it outlasted its slice and was put back, as `may_go_on` said no."""
    task, started = tasks.get(job.task) or tasks[UNKNOWN], timezone.now()
    gives_up = job.tries > MAX_TRIES or job.task not in tasks
    commit: Commit = partial(task.give_up if gives_up else task.cancel, job)
    if not (gives_up or job.cancelled):
        turn = _turn_for(job, may_go_on)
        try:
            with turns.taking(turn):
                commit = task.run(job, sandbox)
        except turns.Interrupted:
            job.has_met_hidden_data |= turn.has_met_hidden_data
            if _put_back_as_slow(job):
                return False
    with transaction.atomic():
        task.lock(job)
        # No row means that the job was replaced, or that its lease ran out and another worker has it.
        if _held([job]).delete()[0]:
            commit()
            _send_others_to_the_back(job)
            transaction.on_commit(lambda: _log_finished(job, started, gives_up))
    return True


def _send_others_to_the_back(job: Job) -> None:
    # Not the running ones, whose own last transactions may be waiting for a lock that this one holds.
    others = Job.objects.filter(owner=job.owner, lease=None)
    if job.priority != Priority.SLOW:
        others = others.filter(priority=job.priority)
    others.update(queued_at=Now())


def _turn_for(job: Job, may_go_on: Callable[[Job], bool]) -> turns.Turn:
    turn = turns.Turn(lambda: _held([job]).filter(cancelled=False).exists())
    turn.niceness = NICENESS.get(Priority(job.priority), 0)
    if job.priority in SLICED:
        turn.slice_seconds, turn.may_go_on = SLICE_SECONDS, partial(may_go_on, job)
    return turn


def _put_back_as_slow(job: Job) -> bool:
    wanted = _held([job]).filter(cancelled=False)
    return bool(
        wanted.update(priority=Priority.SLOW, has_met_hidden_data=job.has_met_hidden_data, **_UNCLAIMED)
    )


def _log_finished(job: Job, started: datetime, gave_up: bool) -> None:
    facts = {"task": job.task, "subject": job.subject, "owner": job.owner, "tries": job.tries}
    spans = {"waited_ms": started - job.queued_at, "ran_ms": timezone.now() - started}
    extra = {"facts": facts | {name: round(span.total_seconds() * 1000) for name, span in spans.items()}}
    if not gave_up:
        live = job.priority not in UNWATCHED
        logger.log(logging.INFO if live else logging.DEBUG, "Job finished", extra=extra)
    else:
        logger.error("Job given up", extra=extra)


def renew(jobs: Iterable[Job], by: timedelta = LEASE) -> None:
    _held(jobs).update(leased_until=Now() + by)


def hand_back(jobs: Iterable[Job]) -> None:
    """Return jobs that their worker cannot finish through no fault of theirs."""
    _held(jobs).update(**_UNCLAIMED)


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


class Wait(NamedTuple):
    """Why a job has not started."""

    # 1 for the job that starts next.
    place: int
    is_slow: bool
    # An earlier job of its line has yet to end.
    is_behind_own: bool
    is_unattended: bool
    # Until it starts, going by the last slow jobs. None if there is nothing to go by.
    seconds: int | None

    @property
    def minutes(self) -> int:
        return round((self.seconds or 0) / 60)


def wait_of(job: Job) -> Wait:
    is_slow = job.priority == Priority.SLOW
    earlier = (
        Q(queued_at__gt=job.queued_at) if job.priority == Priority.TRIAL else Q(queued_at__lt=job.queued_at)
    )
    others = Job.objects.filter(earlier, priority=job.priority, lease=None).exclude(owner=job.owner)
    # Owners take turns, so each one ahead counts once.
    place = 1 + others.values("owner").distinct().count()
    workers = live_workers().aggregate(slots=Sum("slots"), each=Avg("slow_seconds"))
    seconds = None
    if is_slow and workers["each"]:
        share = 1 - BACKGROUND_SHARE * Job.objects.filter(priority=Priority.BACKGROUND).exists()
        seconds = round(place * workers["each"] / workers["slots"] / share)
    is_behind_own = Job.objects.filter(Exists(_before_in_line()), pk=job.pk).exists()
    return Wait(place, is_slow, is_behind_own, not workers["slots"], seconds)
