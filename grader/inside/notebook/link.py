"""What the two processes have in common: messages through the supervisor, random state and written files."""

import ctypes
import os
import pickle
import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from grader.inside import channel, figures
from grader.inside.notebook import stand_ins
from grader.sandbox.wire import Kind

MOST_FILE_BYTES = 16 << 20
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare_process() -> None:
    stand_ins.install()
    figures.stop_showing()
    # glibc gives each large array back to the kernel, and then faults the next one in page by page. These
    # are the thresholds that it would grow to by itself in a process that lived longer.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 64 << 20)


@cache
def _requests() -> BinaryIO:
    return os.fdopen(channel.DESCRIPTOR, "rb", closefd=False)


def exchange(message: bytes) -> tuple[Any, ...]:
    """Reply to the supervisor from the middle of a task, and return the arguments of its next request."""
    channel.send(Kind.DONE, message)
    return pickle.load(_requests())[1]


def name_of(value: Any) -> list[str] | None:
    """Return what identifies a module, class or function in either process."""
    if issubclass(type(value), type(os)):
        return [value.__name__, ""]
    if not callable(value):
        return None
    names = [getattr(value, "__module__", None) or "", getattr(value, "__qualname__", None)]
    return [str(name) for name in names] if isinstance(names[1], str) else None


class RandomState:
    """The global generators of NumPy and `random`."""

    def __init__(self) -> None:
        self.last = self._current()

    def if_changed(self) -> tuple[Any, ...] | None:
        current, last = self._current(), self.last
        self.last = current
        return None if current == last else current

    def has_changed(self) -> bool:
        return self._current() != self.last

    def adopt(self, state: Any) -> None:
        python, keys, position, has_normal, normal = state
        # NumPy would read outside its buffer.
        if not 0 <= position <= len(words := np.frombuffer(keys, np.uint32)) == 624:
            raise ValueError("not a random state")
        random.setstate(python)
        np.random.set_state(("MT19937", words, position, has_normal, normal))
        self.last = self._current()

    def advance(self) -> None:
        """Move on by one draw, so that seeding again with the same value counts as a change."""
        random.random()
        np.random.random()
        self.last = self._current()

    @staticmethod
    def _current() -> tuple[Any, ...]:
        state: Any = np.random.get_state()
        return random.getstate(), state[1].tobytes(), *state[2:]


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


class WrittenFiles:
    """The files that this process has written in its working folder. The exercise's own are links."""

    def __init__(self) -> None:
        self.root = Path.cwd()
        self._seen: dict[str, tuple[int, int]] = {}

    def if_changed(self) -> dict[str, bytes]:
        changed = {}
        room = MOST_FILE_BYTES
        for name, stamp in self._stamps().items():
            if self._seen.get(name) != stamp and stamp[0] <= room:
                self._seen[name], changed[name] = stamp, (self.root / name).read_bytes()
                room -= stamp[0]
        return changed

    def adopt(self, files: dict[str, bytes], accepts: Callable[[Path], bool] = lambda _: True) -> None:
        for name, content in files.items():
            if not (path := Path(name)).is_absolute() and ".." not in path.parts and accepts(path):
                (file := self.root / path).parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)
                file.write_bytes(content)
                self._seen[name] = len(content), file.stat().st_mtime_ns

    def _stamps(self) -> dict[str, tuple[int, int]]:
        stamps = {}
        waiting = [str(self.root)]
        while waiting:
            for entry in os.scandir(waiting.pop()):
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    waiting.append(entry.path)
                elif entry.is_file(follow_symlinks=False):
                    status = entry.stat()
                    stamps[os.path.relpath(entry.path, self.root)] = status.st_size, status.st_mtime_ns
        return stamps
