"""Running a Celery worker whose threads run the queue's jobs."""

import ctypes
import gc
import warnings
from contextlib import suppress
from importlib import import_module

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings

from courses.operations.machines import report, reporting
from courses.tasks import PERIODIC, TASKS
from exercises.context import new_sandbox
from exercises.queue import WAKE_UP, Periodic
from exercises.worker import WorkerPool
from foldwise.celery import app
from grader.sandbox import Sandbox, SandboxError

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8


def run_worker(slots: int, *, confined: bool = True) -> None:
    """Take jobs until stopped. Raise `SandboxError`, and take none, if the sandbox fails its self-test."""
    _keep_no_freed_memory()
    with new_sandbox([settings.DATA_DIR], slots, confined) as sandbox:
        _start_sandbox(sandbox)
        # Import these now, so that the first submission does not wait for them.
        for module in ("data.datasets", "marking.prediction_files", "marking.scoring", "runs.training"):
            import_module(f"grader.{module}")
        report_health = reporting(lambda: _start_sandbox(sandbox))
        pool = WorkerPool(sandbox, slots, TASKS, [*PERIODIC, Periodic(report_health, seconds=1)])

        @app.task(name=WAKE_UP, shared=False)
        def work() -> None:
            pool.work()

        signals.worker_ready.connect(lambda sender, **_: pool.start(sender.pool.executor.submit), weak=False)
        signals.worker_shutting_down.connect(lambda **_: pool.stop(), weak=False)
        # Keeps Celery from replacing the site's logging.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        # Celery's warning is about tasks that run as root. Here they run in the sandbox, with no privilege.
        warnings.simplefilter("ignore", SecurityWarning)
        gc.freeze()
        app.Worker(
            pool="threads",
            concurrency=pool.threads,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _keep_no_freed_memory() -> None:
    """Have glibc return large arrays to the system once freed, and keep one heap for all threads.

    By default each thread keeps a heap of its own, as large as the largest data set that it ever worked on.
    """
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 1 << 20)


def _start_sandbox(sandbox: Sandbox) -> None:
    """Start the sandbox unless it is running, and tell the operator's page how that went."""
    try:
        sandbox.start()
    except SandboxError as error:
        report("worker", refusal=str(error))
        raise
    report("worker", confined=sandbox.confined)
