"""`serve`: gunicorn and a worker, started together, restarted when they die and stopped together."""

import ctypes
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import connection

from exercises.queue import live_workers
from exercises.worker import worker_name

logger = logging.getLogger(__name__)

# The worker's exit code when it has no sandbox, which a restart would not fix.
NO_SANDBOX = 3
PR_SET_PDEATHSIG = 1
STOP_SECONDS = 8


def bind(host: str, port: int) -> socket.socket:
    """Return a socket bound to the port.

    The supervisor holds it, so that a port in use is found at once and connections wait while gunicorn
    restarts.
    """
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    # Gunicorn sets this too, but too late for connections that are already waiting.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.bind((host, port))
    return listener


class Child:
    def __init__(self, *arguments: str, descriptors: tuple[int, ...] = ()) -> None:
        self._arguments, self._descriptors = arguments, descriptors
        self.start()

    def start(self) -> None:
        # -P: a file in the current folder must not shadow a module.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self._arguments],
            pass_fds=self._descriptors,
            stdin=subprocess.DEVNULL,
            # A group of its own keeps the terminal's Ctrl-C away, so that each child gets one signal, from
            # us.
            process_group=0,
            preexec_fn=_end_with_parent,
        )

    def restart_if_ended(self) -> None:
        if (code := self.process.poll()) is not None and (code, self._arguments[0]) != (
            NO_SANDBOX,
            "foldwise",
        ):
            logger.warning("%s ended with code %d and is being restarted", self._arguments[0], code)
            self.kill()
            self.start()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def supervise(
    listener: socket.socket, slots: int, ready: Callable[[], object], *, confined: bool = True
) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children: list[Child] = []
    try:
        listener.listen(2048)
        web = ("foldwise.gunicorn_server", "foldwise.wsgi", str(listener.fileno()))
        children.append(Child(*web, descriptors=(listener.fileno(),)))
        if slots:
            worker = ("foldwise", "worker", f"--workers={slots}", *([] if confined else ["--no-sandbox"]))
            children.append(Child(*worker))
            _wait_for(children[-1].process, stopping)
        ready()
        while not stopping.wait(0.5):
            for child in children:
                child.restart_if_ended()
    finally:
        _stop(children)


def _wait_for(worker: subprocess.Popen, stopping: threading.Event) -> None:
    while worker.poll() is None and not live_workers().filter(name=worker_name(worker.pid)).exists():
        if stopping.wait(0.03):
            break
    connection.close()


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, deadline - time.monotonic()))
        child.kill()


def _end_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
