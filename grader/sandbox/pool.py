"""The sandbox as its callers see it: one fork server, and a spare child waiting for each slot."""

import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from grader.sandbox import libraries, selftest
from grader.sandbox.errors import SandboxError
from grader.sandbox.job import Job
from grader.sandbox.launcher import Child, ForkServer
from grader.schema import Limits

# A rehearsal shortens the next job, but takes about a quarter of this, which a busy site cannot spare.
QUIET_SECONDS = 0.08


class Sandbox:
    """Runs up to `slots` jobs at once, for any number of threads.

    `hidden` folders stay unreadable wherever they lie. `library` names a package that jobs may import.
    `confined=False` drops every wall, for authors who run their own files where there is no sandbox.
    `landlock_abi` uses no more of Landlock than an older kernel has.
    """

    def __init__(
        self,
        *,
        hidden: Sequence[Path] = (),
        library: str | None = None,
        slots: int = 1,
        confined: bool = True,
        landlock_abi: int | None = None,
    ) -> None:
        self.hidden = [Path(path).resolve() for path in hidden]
        self.library, self.slots, self.confined, self.landlock_abi = library, slots, confined, landlock_abi
        self._server: ForkServer | None = None
        self._closed = False
        self._lock = threading.Lock()
        self._free = threading.Semaphore(slots)
        self._running = 0
        self._last_ended = 0.0
        # By whether they may read scikit-learn's data files, which is settled when a child is confined.
        self._spares: dict[bool, deque[Future[Child]]] = {False: deque(), True: deque()}
        # No job waits for either, and no fork waits for a slow disk to delete a folder.
        self._forking = ThreadPoolExecutor(1, "sandbox-fork")
        self._cleaning = ThreadPoolExecutor(slots, "sandbox-clean")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def versions(self) -> dict[str, str]:
        return libraries.versions()

    @property
    def pid(self) -> int:
        """The fork server's process id."""
        with self._lock:
            return self._live_server().process.pid

    def start(self) -> None:
        """Starts the fork server and proves its walls now, rather than at the first job."""
        with self._lock:
            server = self._live_server()
            while len(self._spares[False]) < self.slots:
                self._spares[False].append(self._forking.submit(server.fork, False, rehearse=True))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._forking.shutdown()
            self._cleaning.shutdown()
            self._drop_server()

    @contextmanager
    def job(self, limits: Limits, *, datasets: bool, room: int = 0) -> Iterator[Job]:
        """A fresh child, used once. `room` is memory for our own data, on top of the limit."""
        with self._free:
            try:
                job = self._begin(limits, datasets, room)
            except (SandboxError, OSError):
                if self._server is None:
                    raise
                # A spare, or the server, may have been killed while it was idle.
                try:
                    job = self._begin(limits, datasets, room, spare=False)
                except OSError as error:
                    raise SandboxError(f"The sandbox could not start a process: {error}") from error
            with self._lock:
                is_quiet = not self._running and time.monotonic() - self._last_ended > QUIET_SECONDS
                self._running += 1
                # The last spare is replaced at once. Others can wait, and leave the cores to this job.
                self._top_up(datasets, self._running, rehearse=False)
            try:
                yield job
            finally:
                with self._lock:
                    self._running -= 1
                    self._last_ended = time.monotonic()
                    if self._closed:
                        job.child.discard()
                    else:
                        self._cleaning.submit(job.child.discard)
                        self._top_up(
                            datasets, self.slots, rehearse=is_quiet and not (self._running or datasets)
                        )

    def _top_up(self, datasets: bool, count: int, *, rehearse: bool) -> None:
        while self._server and len(self._spares[datasets]) < count:
            self._spares[datasets].append(self._forking.submit(self._server.fork, datasets, rehearse))

    def _begin(self, limits: Limits, datasets: bool, room: int, spare: bool = True) -> Job:
        with self._lock:
            server = self._live_server()
            waiting = self._spares[datasets].popleft() if spare and self._spares[datasets] else None
        child = waiting.result() if waiting else server.fork(datasets, rehearse=False)
        with ExitStack() as undo:
            undo.callback(child.discard)
            child.await_ready()
            job = Job(child, limits, room)
            undo.pop_all()
        return job

    def _live_server(self) -> ForkServer:
        if self._closed:
            raise SandboxError("The sandbox is closed.")
        if self._server and self._server.alive and self._server.root.exists():
            return self._server
        self._drop_server()
        if self.confined and sys.platform != "linux":
            raise SandboxError(f"There is no sandbox on {sys.platform}: it needs Linux 5.13 or later.")
        try:
            with ExitStack() as undo:
                server = ForkServer(self.hidden, self.library, self.confined, self.landlock_abi)
                undo.callback(server.close)
                if self.confined:
                    selftest.prove(server, self.hidden)
                undo.pop_all()
        except OSError as error:
            raise SandboxError(f"The sandbox did not start: {error}") from error
        self._server = server
        return server

    def _drop_server(self) -> None:
        for spares in self._spares.values():
            while spares:
                with suppress(SandboxError, OSError):
                    spares.pop().result().discard()
        if self._server:
            self._server.close()
            self._server = None
