"""A worker's slots, and the sweeper that keeps their leases and finds what no message announced."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models.functions import Now

from exercises import queue
from exercises.models import Job, Worker
from grader.runs.programs import script
from grader.runs.snippets import run_snippet
from grader.sandbox import Sandbox, SandboxError

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1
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
    def __init__(
        self,
        sandbox: Sandbox,
        slots: int,
        tasks: Mapping[str, queue.Task],
        periodic: Sequence[queue.Periodic],
    ) -> None:
        self.sandbox, self.slots, self.tasks, self.periodic = sandbox, slots, tasks, periodic
        # For each piece of periodic work, the last period in which it succeeded.
        self._periods: dict[queue.Periodic, float] = {}
        self.name = worker_name(os.getpid())
        # The running jobs, whose leases are kept alive.
        self._jobs: set[Job] = set()
        self._claiming = threading.Lock()
        self._stopping = threading.Event()

    def work(self) -> None:
        """Take jobs until none is left, so that one wake-up call can stand in for any that were lost."""
        with surviving("Claiming a job"):
            while job := self._claim():
                try:
                    queue.perform(job, self.sandbox, self.tasks)
                except Exception as error:
                    self._recover(job, error)
                finally:
                    self._jobs.discard(job)

    def start(self, in_a_slot: Callable[[Callable[[], None]], object]) -> None:
        """`in_a_slot` runs a function in an idle slot, so that grading goes on while the broker is down."""

        def keep_up() -> None:
            self._keep_leases()
            for _ in range(queue.claimable()[: max(0, self.slots - len(self._jobs))].count()):
                in_a_slot(self.work)

        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        # Apart, so that slow periodic work cannot let a lease run out.
        for step in (keep_up, self._sweep):
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def stop(self) -> None:
        jobs = self._jobs.copy()
        self._stopping.set()
        with surviving("Handing jobs back"):
            queue.hand_back(jobs)
            Worker.objects.filter(name=self.name).delete()
        self.sandbox.close()

    def _claim(self) -> Job | None:
        with self._claiming:
            # One suspect at a time, or a job that kills its worker would use up its neighbours' tries too.
            suspects = not any(job.tries > queue.SUSPECT_AFTER for job in self._jobs.copy())
            job = None if self._stopping.is_set() else queue.claim(suspects=suspects)
            if job:
                self._jobs.add(job)
            return job

    def _recover(self, job: Job, error: Exception) -> None:
        if self._stopping.is_set():
            return
        logger.error("Try %d of %s %s failed", job.tries, job.task, job.subject, exc_info=error)
        if not isinstance(error, OperationalError | InterfaceError) and self._is_sound():
            self._jobs.discard(job)
            queue.renew([job], RETRY_AFTER)
            return
        # The machine or the database is at fault, not the job: it loses no try, and this slot waits.
        while not self._stopping.is_set():
            with surviving("Recovering"):
                queue.hand_back([job])
                self._jobs.discard(job)
                if self._is_sound():
                    self._stopping.wait(SWEEP_SECONDS)
                    return
            self._stopping.wait(SWEEP_SECONDS)

    def _is_sound(self) -> bool:
        try:
            return run_snippet(self.sandbox, TRIAL).verdict == "graded"
        except (SandboxError, OSError):
            return False

    def _repeat(self, step: Callable[[], object]) -> None:
        while not self._stopping.is_set():
            with surviving("The sweeper"):
                step()
            self._stopping.wait(SWEEP_SECONDS)

    def _keep_leases(self) -> None:
        queue.renew(self._jobs.copy())
        if not Worker.objects.filter(name=self.name).update(seen_at=Now()):
            Worker.objects.create(name=self.name, slots=self.slots, seen_at=Now())
        queue.release_expired()

    def _sweep(self) -> None:
        for work in self.periodic:
            if (period := time.time() // work.seconds) != self._periods.get(work):
                with surviving(work.run.__name__):
                    work.run()
                    self._periods[work] = period
