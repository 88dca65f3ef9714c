"""Running a course's build and check steps in parallel, one for each sandbox slot."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Thread
from typing import TypeVar

from grader.sandbox import Sandbox, SandboxError

T = TypeVar("T")
# What a step is doing, such as "Drawing trees", and the work itself.
Step = tuple[str, Callable[[], T]]
# Is told which step is being waited for. It is called in the caller's thread, so it may use the database.
Progress = Callable[[str], object]


def silent(_: str) -> None:
    pass


def warm_up(sandbox: Sandbox) -> None:
    """Start the sandbox while the course is being read. If it cannot start, its first job says why."""

    def start() -> None:
        with suppress(SandboxError):
            sandbox.start()

    Thread(target=start).start()


def run_steps(steps: Sequence[Step[T]], sandbox: Sandbox, progress: Progress) -> list[T]:
    """Run the steps in parallel, and return their results in order."""
    pool = ThreadPoolExecutor(sandbox.slots)
    try:
        futures = [(name, pool.submit(work)) for name, work in steps]
        results = []
        for number, (name, future) in enumerate(futures, 1):
            progress(f"{name} ({number} of {len(steps)})")
            results.append(future.result())
        return results
    finally:
        pool.shutdown(cancel_futures=True)
