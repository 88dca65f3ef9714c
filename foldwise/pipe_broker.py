"""The embedded broker: a kombu transport over a named pipe in the data folder.

Messages only wake workers, so the pipe need not keep them: one that finds no reader, or a full pipe, is
dropped, and its job waits in the database. In return a worker wakes at once, and nothing polls.
"""

import os
import select
from collections import deque
from contextlib import suppress
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

WAIT_SECONDS = 0.25


class Channel(virtual.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._path = connection.client.transport_options["path"]
        self._lines: deque[bytes] = deque()

    @cached_property
    def _reader(self) -> int:
        with suppress(FileExistsError):
            os.mkfifo(self._path, 0o600)
        # Opened for writing too, or it would read as ended whenever no sender has it open.
        return os.open(self._path, os.O_RDWR | os.O_NONBLOCK)

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        with suppress(OSError):
            pipe = os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
            try:
                os.write(pipe, json.dumps(message).encode() + b"\n")
            finally:
                os.close(pipe)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Another worker may empty the pipe first, and a line may be cut where pipes are small.
        with suppress(BlockingIOError, ValueError):
            if not self._lines and select.select([self._reader], [], [], WAIT_SECONDS)[0]:
                self._lines.extend(os.read(self._reader, 1 << 20).splitlines())
            if self._lines:
                return json.loads(self._lines.popleft())
        raise Empty

    def _purge(self, queue: str) -> int:
        return 0


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "pipe"
    # `Channel._get` does the waiting.
    polling_interval: Any = None
