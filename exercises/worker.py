"""A worker's slots, and the sweeper that keeps their leases and finds what no message announced."""

import logging
import os
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.models.functions import Now

from exercises import queue
from exercises.models import Worker
from grader.sandbox import Sandbox

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1
RETRY_AFTER = timedelta(seconds=1)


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


class Crew:
    def __init__(self, sandbox: Sandbox, slots: int) -> None:
        self.sandbox = sandbox
        self.slots = slots
        self.name = worker_name(os.getpid())
        self._leases: set[uuid.UUID | None] = set()
        self._stopping = threading.Event()

    def work(self) -> None:
        """Take jobs until none is left, so that one wake-up call can stand in for any that were lost."""
        with surviving("Claiming a job"):
            while not self._stopping.is_set() and (job := queue.claim()):
                self._leases.add(job.lease)
                try:
                    queue.perform(job, self.sandbox)
                except Exception:
                    if not self._stopping.is_set():
                        logger.exception("Try %d of %s %s failed", job.tries, job.task, job.subject)
                        self._leases.discard(job.lease)
                        queue.renew([job.lease], RETRY_AFTER)
                finally:
                    self._leases.discard(job.lease)

    def start(self) -> None:
        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        # Apart, so that slow chores cannot let a lease run out.
        for chore in (self._keep_leases, self._sweep):
            threading.Thread(target=self._repeat, args=[chore], daemon=True).start()

    def stop(self) -> None:
        leases = list(self._leases)
        self._stopping.set()
        with surviving("Handing jobs back"):
            queue.hand_back(leases)
            Worker.objects.filter(name=self.name).delete()
        self.sandbox.close()

    def _repeat(self, chore: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            with surviving("The sweeper"):
                chore()
            self._stopping.wait(SWEEP_SECONDS)

    def _keep_leases(self) -> None:
        queue.renew(self._leases.copy())
        if not Worker.objects.filter(name=self.name).update(seen_at=Now()):
            Worker.objects.create(name=self.name, slots=self.slots, seen_at=Now())
        queue.release_expired()
        if idle := self.slots - len(self._leases):
            for _ in range(queue.claimable()[:idle].count()):
                queue.wake()

    def _sweep(self) -> None:
        queue.swept.send_robust(self)
