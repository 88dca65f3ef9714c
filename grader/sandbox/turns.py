"""What holds for a whole piece of work, however many children it uses: its turn, and its time asleep."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

ASK_EVERY_SECONDS = 0.2
# A slice also ends after this many times its length by the clock, as children that die young go unmeasured.
CLOCK_FACTOR = 8
# What is added to a child's niceness once its work has outlasted a slice.
SLOW_NICENESS = 10


class Interrupted(Exception):
    """The work was stopped between two checks. This is no verdict: it can be run again from its start."""


@dataclass
class Turn:
    """A queue's hold on the work that it has started. The queue has found it a place, so it takes no slot."""

    # Returns False once the work has been cancelled.
    is_wanted: Callable[[], bool]
    # The CPU time and sleep after which `may_go_on` is asked, once.
    slice_seconds: float = math.inf
    may_go_on: Callable[[], bool] = lambda: True
    niceness: int = 0
    has_met_hidden_data: bool = False

    def __post_init__(self) -> None:
        self._used = 0.0
        self._began = self._asked = 0.0

    def spend(self, seconds: float) -> None:
        """Count time that a child has used, and raise `Interrupted` if the turn is over."""
        now = time.monotonic()
        if not self._began:
            self._began = self._asked = now
        self._used += seconds
        if now - self._asked > ASK_EVERY_SECONDS:
            self._require_wanted()
        if max(self._used, (now - self._began) / CLOCK_FACTOR) > self.slice_seconds:
            if not self.may_go_on():
                raise Interrupted
            self.slice_seconds, self.niceness = math.inf, SLOW_NICENESS

    def meet_hidden_data(self) -> None:
        if not self.has_met_hidden_data:
            self._require_wanted()
            self.has_met_hidden_data = True

    def _require_wanted(self) -> None:
        self._asked = time.monotonic()
        if not self.is_wanted():
            raise Interrupted


@dataclass
class Sleep:
    """The seconds for which some children have slept in all."""

    seconds: float = 0


_turn: ContextVar[Turn | None] = ContextVar("turn", default=None)
_sleep: ContextVar[Sleep | None] = ContextVar("sleep", default=None)


def current_turn() -> Turn | None:
    return _turn.get()


def current_sleep() -> Sleep:
    return _sleep.get() or Sleep()


@contextmanager
def taking(turn: Turn) -> Iterator[None]:
    """Run under this turn every job that the thread starts in the block."""
    token = _turn.set(turn)
    try:
        yield
    finally:
        _turn.reset(token)


@contextmanager
def one_sleep_allowance() -> Iterator[None]:
    """Add up the sleep of every job that the thread starts in the block."""
    token = _sleep.set(Sleep())
    try:
        yield
    finally:
        _sleep.reset(token)
