"""Starts fork servers, and asks them for children."""

import fcntl
import json
import os
import pickle
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import grader
from grader.sandbox import libraries, scratch
from grader.sandbox.errors import SandboxError
from grader.sandbox.wire import ANSWER, FRAME, ORDER, Access, Kind, Order
from grader.sandbox.workspace import SharedFolder

# Long enough for a first start, with no bytecode compiled, on a busy machine.
PATIENCE_SECONDS = 180

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    # One thread and no processes, whatever n_jobs says.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    # Each further arena, and Arrow's own allocator, would reserve much of the address-space limit.
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MPLBACKEND": "module://grader.inside.figures",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    # A progress bar is printed when it begins and ends, which leaves room for other output.
    "TQDM_MININTERVAL": "3600",
    "PYDANTIC_DISABLE_PLUGINS": "1",
    # macOS otherwise aborts a fork of a process that has loaded its frameworks.
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}


class ForkServer(ABC):
    """The supervisor's end of a fork server's control socket."""

    def __init__(self, control: socket.socket, root: Path, confined: bool) -> None:
        self.root, self.confined = root, confined
        self._control = control
        self._control.settimeout(PATIENCE_SECONDS)
        self._lock = threading.Lock()

    @property
    @abstractmethod
    def alive(self) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _kill(self) -> None: ...

    def fork(
        self, access: Access, rehearse: bool, files: SharedFolder | None = None, forbid: Sequence[str] = ()
    ) -> "Child":
        """Return a new child, which confines itself and then says that it is ready."""
        with ExitStack() as passed, ExitStack() as undo:
            # Unguessable, or one job could pass another its hidden rows as names and sizes of files.
            folder = self.root / secrets.token_hex(16)
            folder.mkdir(0o700)
            undo.callback(scratch.remove, folder)
            if files:
                files.link_into(folder)
            channel, their_channel = socket.socketpair()
            undo.enter_context(channel)
            passed.enter_context(their_channel)
            output, their_output = os.pipe()
            undo.callback(os.close, output)
            passed.callback(os.close, their_output)
            shared = [str(files.path)] if files else []
            channel.sendall(pickle.dumps((str(folder), shared, forbid, rehearse)))
            pid = self.order(Order.FORK, access, [their_channel.fileno(), their_output])
            undo.pop_all()
        return Child(self, pid, channel, output, folder)

    def order(self, order: Order, argument: int, descriptors: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                socket.send_fds(self._control, [ORDER.pack(order, argument)], descriptors)
                return self._answer()
            except OSError as error:
                self._kill()
                raise SandboxError("The sandbox's fork server stopped.") from error

    def _answer(self) -> int:
        if len(answer := self._control.recv(ANSWER.size)) < ANSWER.size:
            raise ConnectionResetError
        return ANSWER.unpack(answer)[0]


class MainServer(ForkServer):
    """The fork server that has imported the common libraries. Every job's folder lies in its `root`."""

    def __init__(self, hidden: Sequence[Path], library: str | None, confined: bool, abi: int | None) -> None:
        control, theirs = socket.socketpair()
        super().__init__(control, Path(tempfile.mkdtemp(prefix="foldwise-")).resolve(), confined)
        settings = {
            "control": theirs.fileno(),
            "root": str(self.root),
            "hidden": [str(path) for path in hidden],
            "library": library,
            "packages": libraries.further_packages(),
            "confined": confined,
            "abi": abi,
        }
        path = [*filter(os.path.isabs, sys.path), str(Path(grader.__file__).parents[1])]
        environment = ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(path), "MPLCONFIGDIR": str(self.root)}
        if loader_path := os.environ.get("LD_LIBRARY_PATH"):
            environment["LD_LIBRARY_PATH"] = loader_path
        start = "from grader.sandbox.server import main; main()"
        # systemd's cleaner of old temporary files passes over a locked folder.
        self._root_lock = os.open(self.root, os.O_RDONLY)
        fcntl.flock(self._root_lock, fcntl.LOCK_EX)
        with tempfile.TemporaryFile() as log:
            with theirs:
                self.process = subprocess.Popen(
                    [sys.executable, "-S", "-P", "-c", start, json.dumps(settings)],
                    env=environment,
                    cwd="/",
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[theirs.fileno()],
                    # Ctrl-C is for the owner, who may want to let running jobs finish.
                    start_new_session=True,
                )
            try:
                self._answer()
            except OSError:
                self.close()
                log.seek(0)
                reason = log.read().decode(errors="replace").strip()[-2000:]
                raise SandboxError(f"The sandbox did not start. {reason}") from None

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        with self._lock:
            self._control.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self._kill()
        scratch.remove(self.root)
        os.close(self._root_lock)

    def _kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Branch(ForkServer):
    """A fork of the main server that imports more. Its first answer comes once it has."""

    def __init__(self, main: MainServer, imports: Iterable[str]) -> None:
        self._main = main
        control, theirs = socket.socketpair()
        super().__init__(control, main.root, main.confined)
        with theirs, ExitStack() as undo:
            undo.enter_context(control)
            names = " ".join(sorted(imports)).encode()
            control.sendall(ANSWER.pack(len(names)) + names)
            self.pid = main.order(Order.BRANCH, 0, [theirs.fileno()])
            undo.pop_all()

    @property
    def alive(self) -> bool:
        return self._control.fileno() >= 0 and self._main.alive

    def close(self) -> None:
        with self._lock:
            self._kill()

    def _kill(self) -> None:
        if self.alive:
            with suppress(SandboxError):
                self._main.order(Order.END, self.pid)
        self._control.close()


@dataclass
class Child:
    server: ForkServer
    pid: int
    channel: socket.socket
    output: int
    scratch: Path
    ended: bool = False

    def await_ready(self) -> None:
        """Wait until the process is ready. It has run only our code so far, so any failure is ours."""
        self.channel.settimeout(PATIENCE_SECONDS)
        said = self.channel.recv(4096)
        self.channel.setblocking(False)
        os.set_blocking(self.output, False)
        if said == FRAME.pack(Kind.DONE, 0):
            try:
                self.channel.recv(1)
            except BlockingIOError:
                return
        reason = said[FRAME.size :].decode(errors="replace") or "it died."
        raise SandboxError(f"A sandbox process did not start: {reason}")

    def end(self) -> None:
        """Kill the child. Raise `SandboxError` if the fork server has died, which ends its children."""
        if not self.ended:
            self.ended = True
            self.server.order(Order.END, self.pid)

    def discard(self) -> None:
        with suppress(SandboxError):
            self.end()
        self.channel.close()
        os.close(self.output)
        scratch.remove(self.scratch)
