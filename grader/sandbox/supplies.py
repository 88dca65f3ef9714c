"""What is kept ready for the exercises that ran last: spare children, warm imports and files on disk."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.sandbox import caps
from grader.sandbox.errors import SandboxError
from grader.sandbox.launcher import Branch, Child, ForkServer, MainServer
from grader.sandbox.wire import Access
from grader.sandbox.workspace import SharedFolder, Workspace

# Past any of these, what has been idle for longest is dropped.
MOST_SUPPLIES = 24
MOST_BRANCHES = 5
MOST_FILE_BYTES = 1024 * caps.MB


class Needs(NamedTuple):
    """All that is settled when a child is confined, before its job is known."""

    workspace: Workspace = Workspace()
    access: Access = Access.LIBRARIES
    # Whether it is a job's second child, for which spares are kept apart.
    companion: bool = False


@dataclass(eq=False)
class Supply:
    """The children for jobs that have the same needs."""

    needs: Needs
    server: ForkServer
    folder: SharedFolder | None
    spares: deque[Future[Child]] = field(default_factory=deque)
    jobs: int = 0

    def fork(self, rehearse: bool) -> Child:
        return self.server.fork(self.needs.access, rehearse, self.folder, self.needs.workspace.forbid)

    def close(self) -> None:
        while self.spares:
            with suppress(SandboxError, OSError):
                self.spares.pop().result().discard()


class Supplies:
    """The supplies of one main server. The caller holds a lock."""

    def __init__(self, server: MainServer) -> None:
        self.server = server
        # The one that was used last comes last.
        self._supplies: dict[Needs, Supply] = {}
        self._replaced: list[Supply] = []

    def supply_for(self, needs: Needs) -> Supply:
        supply = self._supplies.pop(needs, None)
        if supply and not supply.server.alive:
            self._replaced.append(supply)
            supply = None
        self._supplies[needs] = supply or Supply(needs, self._server_for(needs), self._folder_for(needs))
        return self._supplies[needs]

    def surplus(self) -> Iterator[Supply | Branch | SharedFolder]:
        """Forget what is idle and over a limit, and yield it for the caller to close."""
        while supply := self._next_to_drop():
            if supply in self._replaced:
                self._replaced.remove(supply)
            else:
                del self._supplies[supply.needs]
            yield supply
            if isinstance(supply.server, Branch) and all(s.server is not supply.server for s in self._all()):
                yield supply.server
            if supply.folder and all(other.folder is not supply.folder for other in self._all()):
                yield supply.folder

    def close(self) -> None:
        for supply in self._all():
            supply.close()
        for server in {supply.server for supply in self._all()} - {self.server}:
            server.close()
        self.server.close()

    def _all(self) -> list[Supply]:
        return [*self._replaced, *self._supplies.values()]

    def _server_for(self, needs: Needs) -> ForkServer:
        if not (imports := needs.workspace.imports):
            return self.server
        warm = (s.server for s in self._all() if s.needs.workspace.imports == imports and s.server.alive)
        return next(warm, None) or Branch(self.server, imports)

    def _folder_for(self, needs: Needs) -> SharedFolder | None:
        if not (files := needs.workspace.files):
            return None
        written = (supply.folder for supply in self._all() if supply.needs.workspace.files == files)
        return next(written, None) or SharedFolder(files, self.server.root)

    def _next_to_drop(self) -> Supply | None:
        supplies = self._all()
        branches = {supply.server for supply in supplies} - {self.server}
        size = sum(folder.size for folder in {supply.folder for supply in supplies} if folder)
        for supply in supplies:
            is_surplus = (
                supply in self._replaced
                or (len(supplies) > MOST_SUPPLIES and supply.needs.workspace != Workspace())
                or (len(branches) > MOST_BRANCHES and supply.server in branches)
                or (size > MOST_FILE_BYTES and supply.folder is not None)
            )
            if is_surplus and not supply.jobs:
                return supply
        return None
