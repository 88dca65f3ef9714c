"""The child's line to its supervisor, and its standard output."""

import io
import os
import sys
import threading
from contextlib import suppress
from typing import Any

from grader.sandbox import caps
from grader.sandbox.wire import FRAME, Kind

DESCRIPTOR = 3
_sending = threading.Lock()


class _CappedOutput(io.FileIO):
    """Drops what the supervisor would not keep, which spares it from reading endless printing."""

    written = 0

    def write(self, data: Any) -> int:
        if self.written > caps.OUTPUT_BYTES:
            return len(data)
        self.written += (count := super().write(data))
        return count


def capture_output() -> None:
    """Send stdout and stderr to one capped stream, so that prints and warnings keep their order."""
    raw = _CappedOutput(1, "w", closefd=False)
    stream = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace", line_buffering=True)
    sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = stream  # type: ignore[misc]


def send(kind: Kind, payload: bytes | str = b"") -> None:
    with suppress(Exception):
        sys.stdout.flush()
    if isinstance(payload, str):
        payload = payload[: 2 * caps.MESSAGE_CHARACTERS].encode(errors="replace")
    unsent = memoryview(FRAME.pack(kind, len(payload)) + payload)
    with _sending:
        while unsent:
            unsent = unsent[os.write(DESCRIPTOR, unsent) :]
