"""The fork server: a warm Python that has never held a secret, and whose children run the jobs.

It is started by exec. No job's code, data or scratch folder's name passes through it, because every later
child inherits its memory.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from grader.inside import child, warmth
from grader.sandbox import hugepages, scratch
from grader.sandbox.errors import SandboxError
from grader.sandbox.wire import ANSWER, ORDER, Order


def main() -> None:
    settings = json.loads(sys.argv.pop())
    control = socket.socket(fileno=settings["control"])
    root, owner = Path(settings["root"]), os.getppid()
    children: set[int] = set()
    try:
        warmth.preload(settings["library"])
        confine: child.Confine | None = None
        if settings["confined"]:
            from grader.sandbox.kernel import Walls

            confine = Walls(
                root, [*map(Path, settings["hidden"])], settings["library"], settings["abi"]
            ).enter
        # A collection in a child would otherwise write to, and so copy, every page of the heap.
        gc.collect()
        gc.freeze()
        if confine:
            hugepages.collapse_heap()
        control.sendall(ANSWER.pack(os.getpid()))
        _serve(control, owner, confine, children)
    except SandboxError as error:
        sys.exit(str(error))
    except ConnectionError:
        pass
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
    scratch.remove(root)
    os._exit(0)


def _serve(control: socket.socket, owner: int, confine: child.Confine | None, children: set[int]) -> None:
    """Until the owner closes the socket, or dies while a fork of it holds the socket open."""
    server = os.getpid()
    dying: list[int] = []
    while os.getppid() == owner:
        # A child is reaped only once it has been ended, so its id stays its own while it is supervised.
        dying = [pid for pid in dying if not os.waitpid(pid, os.WNOHANG)[0]]
        if not select.select([control], [], [], 0.5)[0]:
            continue
        message, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 2)
        if not message:
            return
        order, pid = ORDER.unpack(message)
        if order == Order.END:
            children.remove(pid)
            dying.append(pid)
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        else:
            if not (pid := os.fork()):
                channel, output = descriptors
                child.main(server, channel, output, confine, datasets=order == Order.FORK_WITH_DATASETS)
            children.add(pid)
        control.sendall(ANSWER.pack(pid))
        for descriptor in descriptors:
            os.close(descriptor)
