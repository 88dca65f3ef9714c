"""The sandbox as its callers see it, and the pool that gives each job a child."""

import copy
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Self

from grader.sandbox import libraries, selftest, turns
from grader.sandbox.errors import SandboxError
from grader.sandbox.job import Job
from grader.sandbox.launcher import MainServer
from grader.sandbox.supplies import Needs, Supplies, Supply
from grader.sandbox.wire import Access
from grader.sandbox.workspace import Workspace
from grader.schema import Limits

# A rehearsal shortens the next job, but takes about a quarter of this, which a busy site cannot spare.
QUIET_SECONDS = 0.08


class Sandbox:
    """Runs up to `slots` jobs at once, for any number of threads. Work under a `Turn` comes on top.

    `hidden` folders stay unreadable wherever they lie. `library` names a package that generators may import.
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
        closed = [Path(path).resolve() for path in hidden]
        self.library, self.slots, self.confined = library, slots, confined
        self.workspace = Workspace()
        self._pool = Pool(slots, lambda: _start_server(closed, library, confined, landlock_abi))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def versions(self) -> dict[str, str]:
        return libraries.versions()

    @property
    def pid(self) -> int:
        """The main fork server's process id."""
        return self._pool.server().process.pid

    def start(self) -> None:
        """Start the fork server and prove its walls now, rather than at the first job."""
        self._pool.start()

    def close(self) -> None:
        self._pool.close()

    def using(
        self,
        *,
        files: Mapping[str, str] | None = None,
        read: Callable[[str], bytes] | None = None,
        imports: Iterable[str] | None = None,
        forbid: Iterable[str] | None = None,
    ) -> Self:
        """Return a sandbox with the same slots, whose jobs get these parts of a `Workspace`."""
        was, other = self.workspace, copy.copy(self)
        other.workspace = Workspace(
            files=was.files if files is None else frozenset(files.items()),
            read=read or was.read,
            imports=was.imports if imports is None else libraries.worth_warming(imports),
            forbid=was.forbid if forbid is None else tuple(forbid),
        )
        return other

    def job(
        self, limits: Limits, *, datasets: bool, room: int = 0, companion: bool = False
    ) -> AbstractContextManager[Job]:
        """Take a slot and a fresh child, used once. `room` is memory for our own data, beyond the limit.

        A `companion` is a second child for a caller that is inside a job. It takes no slot, and no import is
        forbidden to it.
        """
        workspace = replace(self.workspace, forbid=()) if companion else self.workspace
        access = Access.DATASETS if datasets else Access.LIBRARIES
        return self._pool.job(Needs(workspace, access, companion), limits, room)

    def generator_job(self, limits: Limits) -> AbstractContextManager[Job]:
        """Take a job for an author's generator: the only kind that can import the `library`."""
        imports = self.workspace.imports | ({self.library} if self.library else set())
        workspace = replace(self.workspace, imports=imports, forbid=())
        return self._pool.job(Needs(workspace, Access.GENERATORS), limits, 0)


def _start_server(hidden: list[Path], library: str | None, confined: bool, abi: int | None) -> MainServer:
    if confined and sys.platform != "linux":
        raise SandboxError(f"There is no sandbox on {sys.platform}: it needs Linux 5.13 or later.")
    libraries.require_installed(libraries.further_packages())
    try:
        with ExitStack() as undo:
            server = MainServer(hidden, library, confined, abi)
            undo.callback(server.close)
            if confined:
                selftest.prove(server, hidden)
            undo.pop_all()
    except OSError as error:
        raise SandboxError(f"The sandbox did not start: {error}") from error
    return server


class Pool:
    """The slots, and a main fork server that is replaced when it dies."""

    def __init__(self, slots: int, start_server: Callable[[], MainServer]) -> None:
        self.slots = slots
        self._start_server = start_server
        self._supplies: Supplies | None = None
        self._closed = False
        self._lock = threading.Lock()
        self._free = threading.Semaphore(slots)
        self._running = 0
        self._last_ended = 0.0
        # No job waits for either, and no fork waits for a slow disk to delete a folder.
        self._forking = ThreadPoolExecutor(1, "sandbox-fork")
        self._cleaning = ThreadPoolExecutor(slots, "sandbox-clean")

    def server(self) -> MainServer:
        with self._lock:
            return self._live_supplies().server

    def start(self) -> None:
        with self._lock:
            self._top_up(self._live_supplies().supply_for(Needs()), self.slots, rehearse=True)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._forking.shutdown()
            self._cleaning.shutdown()
            self._drop_server()

    @contextmanager
    def job(self, needs: Needs, limits: Limits, room: int) -> Iterator[Job]:
        with nullcontext() if needs.companion or turns.current_turn() else self._free:
            try:
                supply, job = self._begin(needs, limits, room)
            except (SandboxError, OSError):
                if self._supplies is None:
                    raise
                # A spare, or a server, may have been killed while it was idle.
                try:
                    supply, job = self._begin(needs, limits, room, spare=False)
                except OSError as error:
                    raise SandboxError(f"The sandbox could not start a process: {error}") from error
            with self._lock:
                is_quiet = not self._running and time.monotonic() - self._last_ended > QUIET_SECONDS
                self._running += 1
                # The last spare is replaced at once. Others can wait, and leave the cores to this job.
                self._top_up(supply, supply.jobs, rehearse=False)
            try:
                yield job
            finally:
                self._end(supply, job, is_quiet)

    def _begin(self, needs: Needs, limits: Limits, room: int, spare: bool = True) -> tuple[Supply, Job]:
        with self._lock:
            supply = self._live_supplies().supply_for(needs)
            supply.jobs += 1
            waiting = supply.spares.popleft() if spare and supply.spares else None
        with ExitStack() as undo:
            undo.callback(self._release, supply)
            if supply.folder:
                supply.folder.write(needs.workspace.read)
            child = waiting.result() if waiting else supply.fork(rehearse=False)
            undo.callback(child.discard)
            child.await_ready()
            job = Job(child, limits, room)
            undo.pop_all()
        return supply, job

    def _end(self, supply: Supply, job: Job, was_quiet: bool) -> None:
        with self._lock:
            self._running -= 1
            self._last_ended = time.monotonic()
            if self._closed:
                job.child.discard()
                return
            self._cleaning.submit(job.child.discard)
            # An exercise with a workspace of its own keeps only as many spares as it has had jobs at once.
            count = self.slots if supply.needs.workspace == Workspace() else supply.jobs
            is_for_models = supply.needs.access == Access.LIBRARIES
            self._top_up(supply, count, rehearse=was_quiet and is_for_models and not self._running)
        self._release(supply)

    def _release(self, supply: Supply) -> None:
        with self._lock:
            supply.jobs -= 1
            for surplus in self._supplies.surplus() if self._supplies else ():
                self._cleaning.submit(surplus.close)

    def _top_up(self, supply: Supply, count: int, *, rehearse: bool) -> None:
        while not self._closed and supply.server.alive and len(supply.spares) < count:
            supply.spares.append(self._forking.submit(supply.fork, rehearse))

    def _live_supplies(self) -> Supplies:
        if self._closed:
            raise SandboxError("The sandbox is closed.")
        if not (self._supplies and self._supplies.server.alive and self._supplies.server.root.exists()):
            self._drop_server()
            self._supplies = Supplies(self._start_server())
        return self._supplies

    def _drop_server(self) -> None:
        if self._supplies:
            self._supplies.close()
            self._supplies = None
