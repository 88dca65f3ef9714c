"""The fork server: a warm Python that has never held a secret, and whose children run the jobs.

It is started by exec. No job's code, data or scratch folder's name passes through it, because every later
child inherits its memory. For an exercise that imports more, it forks a branch: a second fork server.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from grader.inside import child, warmth
from grader.sandbox import hugepages, scratch
from grader.sandbox.errors import SandboxError
from grader.sandbox.wire import ANSWER, ORDER, Access, Order

if TYPE_CHECKING:
    from grader.sandbox.kernel import Walls


def main() -> None:
    settings = json.loads(sys.argv.pop())
    control = socket.socket(fileno=settings["control"])
    root, owner = Path(settings["root"]), os.getppid()
    walls: Walls | None = None
    try:
        warmth.preload(settings["library"])
        if settings["confined"]:
            from grader.sandbox import kernel

            hidden, packages = [*map(Path, settings["hidden"])], tuple(settings["packages"])
            walls = kernel.Walls(root, hidden, settings["library"], packages, settings["abi"])
    except SandboxError as error:
        sys.exit(str(error))
    _freeze_heap(walls)
    with suppress(ConnectionError):
        control.sendall(ANSWER.pack(os.getpid()))
        _serve(control, owner, walls, root)
    scratch.remove(root)
    # This reaches the children of branches too.
    os.killpg(os.getpid(), signal.SIGKILL)


def _branch(control: socket.socket, main_server: int, walls: "Walls | None", root: Path) -> NoReturn:
    """Import the modules that the supervisor names, and then serve as the main server does."""
    try:
        [length] = ANSWER.unpack(control.recv(ANSWER.size, socket.MSG_WAITALL))
        modules = control.recv(length, socket.MSG_WAITALL).decode().split()
        os.environ["HOME"] = tempfile.tempdir = str(root)
        if walls:
            walls.enter_as_branch()
        warmth.preload_more(modules)
        _freeze_heap(walls)
        _serve(control, main_server, walls, root)
    finally:
        os._exit(0)


def _freeze_heap(walls: "Walls | None") -> None:
    # A collection in a child would otherwise write to, and so copy, every page of the heap.
    gc.collect()
    gc.freeze()
    if walls:
        hugepages.collapse_heap()


def _serve(control: socket.socket, owner: int, walls: "Walls | None", root: Path) -> None:
    """Obey orders until the owner closes the socket, or dies while a fork of it holds the socket open."""
    server = os.getpid()
    children: set[int] = set()
    dying: list[int] = []
    try:
        while os.getppid() == owner:
            # A child is reaped only once it has been ended, so its id stays its own while it is supervised.
            dying = [pid for pid in dying if not os.waitpid(pid, os.WNOHANG)[0]]
            if not select.select([control], [], [], 0.5)[0]:
                continue
            message, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 2)
            if not message:
                return
            order, argument = ORDER.unpack(message)
            if order == Order.END:
                children.remove(pid := argument)
                dying.append(pid)
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            elif pid := os.fork():
                children.add(pid)
            elif order == Order.BRANCH:
                control.close()
                _branch(socket.socket(fileno=descriptors[0]), server, walls, root)
            else:
                channel, output = descriptors
                confine = walls.enter if walls else None
                child.main(server, channel, output, confine, Access(argument))
            control.sendall(ANSWER.pack(pid))
            for descriptor in descriptors:
                os.close(descriptor)
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
