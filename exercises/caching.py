"""A cache for a function of one key, bounded by the bytes that its values take."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

V = TypeVar("V")
MB = 1 << 20


class SizedCache(Generic[V]):
    """Keeps the values that were used last, and always the very last, whatever its size.

    `load` returns a value and its size in bytes. Threads that want the same key share one load.
    """

    def __init__(self, load: Callable[[str], tuple[V, int]], most_bytes: Callable[[], int]) -> None:
        self._load, self._most_bytes = load, most_bytes
        # The one that was used last comes last.
        self._kept: dict[str, tuple[V, int]] = {}
        self._loading: dict[str, Future[V]] = {}
        self._lock = threading.Lock()
        self.size = 0

    def __call__(self, key: str) -> V:
        with self._lock:
            if found := self._kept.pop(key, None):
                self._kept[key] = found
                return found[0]
            if not (other := self._loading.get(key)):
                own = self._loading[key] = Future()
        if other:
            return other.result()
        try:
            value, size = self._load(key)
            self._keep(key, value, size)
        except BaseException as error:
            own.set_exception(error)
            raise
        else:
            own.set_result(value)
            return value
        finally:
            with self._lock:
                del self._loading[key]

    def _keep(self, key: str, value: V, size: int) -> None:
        with self._lock:
            while self._kept and self.size + size > self._most_bytes():
                self.size -= self._kept.pop(next(iter(self._kept)))[1]
            self._kept[key] = value, size
            self.size += size
