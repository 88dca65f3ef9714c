"""Rate limits for each account. They are not by address, which a whole lecture hall may share.

Each web process counts for itself, in memory, so that a limit costs a submission no query. None of these
guards a secret: a token is too long to guess, and codes have `guesses`.
"""

import logging
import math
import re
import threading
import time
from collections import OrderedDict

from django.conf import settings
from django.http import HttpRequest

from courses.models import User
from exercises.submissions import Refused

logger = logging.getLogger(__name__)

_REMEMBERED = 50_000
_DAY = 24 * 3600
_POLL = re.compile(r"/(api/submissions|submissions|runs)/\d+/?")
_SLOW_DOWN = "This account is sending requests too quickly."


class RateLimited(Refused):
    def __init__(self, message: str, seconds: float) -> None:
        self.retry_after = math.ceil(seconds)
        wait = f"{self.retry_after} s" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__(f"{message} Try again in {wait}.", 429)


class TokenBucket:
    """A token bucket for each key, which holds `burst` and refills at `per_second`."""

    def __init__(self, name: str, burst: float, per_second: float, message: str) -> None:
        self.name, self.burst, self.per_second, self.message = name, burst, per_second, message
        # What was left, when, and when a refusal was last logged. The longest unused come first.
        self._buckets: OrderedDict[str, tuple[float, float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def spend(self, key: str, amount: float = 1) -> None:
        with self._lock:
            now = time.monotonic()
            left, since, logged = self._buckets.pop(key, (self.burst, now, -math.inf))
            left = min(self.burst, left + (now - since) * self.per_second)
            short = amount - left
            log = short > 0 and now - logged > 60
            self._buckets[key] = (left if short > 0 else left - amount, now, now if log else logged)
            if len(self._buckets) > _REMEMBERED:
                self._buckets.popitem(last=False)
        if log:
            logger.warning("A limit was reached", extra={"facts": {"limit": self.name, "by": key}})
        if short > 0:
            raise RateLimited(self.message, short / self.per_second)


POLLS = TokenBucket("polls", 30_000, 250, _SLOW_DOWN)
READS = TokenBucket("reads", 5_000, 100, _SLOW_DOWN)
WRITES = TokenBucket("writes", 2_000, 40, _SLOW_DOWN)
BYTES = TokenBucket(
    "bytes",
    settings.DAILY_UPLOAD_MB << 20,
    (settings.DAILY_UPLOAD_MB << 20) / _DAY,
    f"An account can send {settings.DAILY_UPLOAD_MB:,} MB a day, and this would be more.",
)
WRONG_TOKENS = TokenBucket("wrong tokens", 600, 10, "Too many wrong tokens have come from this address.")


def sent_bytes(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0)


def admit(request: HttpRequest, user: User) -> None:
    """Count a request against its account's limits.

    Limits are not by token, as anyone can make more tokens.
    """
    if request.method in ("GET", "HEAD"):
        (POLLS if _POLL.fullmatch(request.path) else READS).spend(user.owner)
        return
    WRITES.spend(user.owner)
    BYTES.spend(user.owner, sent_bytes(request))


def note_wrong_token(request: HttpRequest) -> None:
    """Count a wrong token against its address. Valid tokens from that address keep working."""
    WRONG_TOKENS.spend(request.META.get("REMOTE_ADDR", ""))
