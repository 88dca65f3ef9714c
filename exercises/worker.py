"""A worker's places for jobs, and the sweeper that keeps their leases and finds what no message announced."""

import logging
import os
import socket
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from statistics import fmean

from django.db import InterfaceError, OperationalError, connection
from django.db.models.functions import Now

from exercises import queue
from exercises.models import Job, Worker
from exercises.queue import Priority
from grader.runs.programs import script
from grader.runs.snippets import run_snippet
from grader.sandbox import Sandbox, SandboxError, turns

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1
MOST_OWED_SECONDS = 30
RETRY_AFTER = timedelta(seconds=1)
TRIAL = script("trial.py", "with open('trial', 'wb') as file: file.write(bytes(1 << 20))")


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


@contextmanager
def surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        logger.exception("%s failed", what)
        # The next query connects afresh, in case it was the database that went away.
        connection.close()


class WorkerPool:
    """Slow, background and idle jobs share the `slots`. Each other priority has places of its own."""

    def __init__(
        self,
        sandbox: Sandbox,
        slots: int,
        tasks: Mapping[str, queue.Task],
        periodic: Sequence[queue.Periodic],
    ) -> None:
        self.sandbox, self.slots, self.tasks, self.periodic = sandbox, slots, tasks, periodic
        # For each piece of periodic work, the last period in which it succeeded.
        self._periods = {work: time.time() // work.seconds for work in periodic if not work.at_start}
        self._places = {
            Priority.TRIAL: max(2, slots // 2),
            Priority.SUBMISSION: slots,
            Priority.LIVE: 2,
            Priority.OUTBOUND: 2,
        }
        # One more than can be busy, to answer wake-up calls.
        self.threads = slots + sum(self._places.values()) + 1
        self._in_a_thread: Callable[[Callable[[], None]], object] = queue.nothing
        self._slow_seconds: deque[float] = deque(maxlen=40)
        # While this is positive, background work goes before slow work.
        self._owed_to_background = 0.0
        self._last_background_task = ""
        self.name = worker_name(os.getpid())
        # The running jobs by their leases, which are kept alive.
        self._jobs: dict[object, Job] = {}
        self._claiming = threading.Lock()
        self._stopping = threading.Event()

    def work(self) -> None:
        """Take jobs until none is left, so that one wake-up call can stand in for any that were lost."""
        with surviving("Claiming a job"):
            while job := self._claim():
                try:
                    self._perform(job)
                except Exception as error:
                    self._recover(job, error)
                finally:
                    self._jobs.pop(job.lease, None)
                if job.priority not in self._places:
                    # Both a slot and its owner's next job may now be free.
                    self._call_another_thread()

    def start(self, in_a_thread: Callable[[Callable[[], None]], object]) -> None:
        """Start the sweeper. `in_a_thread` runs a function in an idle thread, with no need of the broker."""
        self._in_a_thread = in_a_thread

        def keep_up() -> None:
            self._keep_leases()
            for _ in range(queue.claimable().filter(priority__in=self._open())[: self.slots].count()):
                self._call_another_thread()

        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        # Apart, so that slow periodic work cannot let a lease run out.
        for step in (keep_up, self._sweep):
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def stop(self) -> None:
        jobs = self._running()
        self._stopping.set()
        with surviving("Handing jobs back"):
            queue.hand_back(jobs)
            Worker.objects.filter(name=self.name).delete()
        self.sandbox.close()

    def _call_another_thread(self) -> None:
        if not self._stopping.is_set():
            self._in_a_thread(self.work)

    def _running(self) -> list[Job]:
        return list(self._jobs.copy().values())

    def _open(self) -> list[Priority]:
        """Return the priorities for which there is room, in the order in which to take them."""
        running = Counter(job.priority for job in self._running())
        quick = [priority for priority, places in self._places.items() if running[priority] < places]
        if sum(running[priority] for priority in queue.IN_SLOTS) >= self.slots:
            return quick
        if self._owed_to_background > 0:
            return [*quick, Priority.BACKGROUND, Priority.SLOW, Priority.IDLE]
        return [*quick, *queue.IN_SLOTS]

    def _claim(self) -> Job | None:
        with self._claiming:
            if self._stopping.is_set():
                return None
            # One suspect at a time, or a job that kills its worker would use up its neighbours' tries too.
            suspects = not any(job.tries > queue.SUSPECT_AFTER for job in self._running())
            if job := queue.claim(self._open(), suspects=suspects, last_task=self._last_background_task):
                self._jobs[job.lease] = job
                if job.priority == Priority.BACKGROUND:
                    self._last_background_task = job.task
            return job

    def _perform(self, job: Job) -> None:
        started = time.monotonic()
        if not queue.perform(job, self.sandbox, self.tasks, self._may_go_on):
            # A slot may have come free for it, while this thread takes the next quick job.
            self._call_another_thread()
        seconds = time.monotonic() - started
        if job.priority == Priority.BACKGROUND:
            # Time that no slow job wanted is not held against background work.
            self._owed_to_background = max(self._owed_to_background, 0) - seconds
        elif job.priority == Priority.SLOW:
            self._slow_seconds.append(seconds)
            earned = seconds * queue.BACKGROUND_SHARE / (1 - queue.BACKGROUND_SHARE)
            self._owed_to_background = min(self._owed_to_background + earned, MOST_OWED_SECONDS)

    def _may_go_on(self, job: Job) -> bool:
        """Move a job that has outlasted its slice to a free slot, and return whether there was one."""
        with self._claiming:
            goes_on = Priority.SLOW in self._open() and queue.go_on_as_slow(job)
        if goes_on:
            self._call_another_thread()
        return goes_on

    def _recover(self, job: Job, error: Exception) -> None:
        if self._stopping.is_set():
            return
        logger.error("Try %d of %s %s failed", job.tries, job.task, job.subject, exc_info=error)
        if not isinstance(error, OperationalError | InterfaceError) and self._is_sound():
            self._jobs.pop(job.lease, None)
            queue.renew([job], RETRY_AFTER)
            return
        # The machine or the database is at fault, not the job: it loses no try, and this slot waits.
        while not self._stopping.is_set():
            with surviving("Recovering"):
                queue.hand_back([job])
                self._jobs.pop(job.lease, None)
                if self._is_sound():
                    self._stopping.wait(SWEEP_SECONDS)
                    return
            self._stopping.wait(SWEEP_SECONDS)

    def _is_sound(self) -> bool:
        try:
            with turns.taking(turns.Turn(is_wanted=lambda: True)):
                return run_snippet(self.sandbox, TRIAL).verdict == "graded"
        except (SandboxError, OSError):
            return False

    def _repeat(self, step: Callable[[], object]) -> None:
        while not self._stopping.is_set():
            with surviving("The sweeper"):
                step()
            self._stopping.wait(SWEEP_SECONDS)

    def _keep_leases(self) -> None:
        queue.renew(self._running())
        each = fmean(recent) if (recent := self._slow_seconds.copy()) else None
        if not Worker.objects.filter(name=self.name).update(seen_at=Now(), slow_seconds=each):
            Worker.objects.create(name=self.name, slots=self.slots, seen_at=Now())
        queue.release_expired()

    def _sweep(self) -> None:
        for work in self.periodic:
            if (period := time.time() // work.seconds) != self._periods.get(work):
                with surviving(work.run.__name__):
                    work.run()
                    self._periods[work] = period
