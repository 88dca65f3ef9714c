"""Running a course's build and check steps in parallel, one for each sandbox slot."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread, local
from typing import Any, TypeVar

from grader.sandbox import Sandbox, SandboxError

K = TypeVar("K")
T = TypeVar("T")
# What a step is doing, such as "Drawing trees", and the work itself.
Step = tuple[str, Callable[[], T]]
# Is told which step is being waited for. It is called in the caller's thread, so it may use the database.
Progress = Callable[[str], object]
# What steps ask of the caller's thread. None only wakes it.
_Calls = SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]

_in_a_step = local()


def silent(_: str) -> None:
    pass


def warm_up(sandbox: Sandbox) -> None:
    """Start the sandbox while the course is being read. If it cannot start, its first job says why."""

    def start() -> None:
        with suppress(SandboxError):
            sandbox.start()

    Thread(target=start).start()


def in_callers_thread(read: Callable[[K], T]) -> Callable[[K], T]:
    """Return a function that steps can call, but that runs where `run_steps` was called.

    The steps' own threads then need no connection to the database.
    """

    def call(key: K) -> T:
        if not (calls := getattr(_in_a_step, "calls", None)):
            return read(key)
        answer: Future[T] = Future()
        calls.put((partial(read, key), answer))
        return answer.result()

    return call


def run_steps(steps: Sequence[Step[T]], sandbox: Sandbox, progress: Progress) -> list[T]:
    """Run the steps in parallel, and return their results in order."""
    calls: _Calls = SimpleQueue()
    with ThreadPoolExecutor(
        sandbox.slots, initializer=setattr, initargs=(_in_a_step, "calls", calls)
    ) as pool:
        futures = [pool.submit(work) for _, work in steps]
        try:
            results = []
            for number, ((name, _), future) in enumerate(zip(steps, futures, strict=True), 1):
                progress(f"{name} ({number} of {len(steps)})")
                _answer_until_done(calls, future)
                results.append(future.result())
            return results
        finally:
            for running in [future for future in futures if not future.cancel()]:
                _answer_until_done(calls, running)


def _answer_until_done(calls: _Calls, step: Future[T]) -> None:
    step.add_done_callback(lambda _: calls.put(None))
    while not step.done():
        if call := calls.get():
            function, answer = call
            try:
                answer.set_result(function())
            except BaseException as error:
                answer.set_exception(error)
