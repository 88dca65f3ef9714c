"""Limits on wrong guesses at a code. The counts are in the database, so all processes share them."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db import transaction

from courses.limits.rates import RateLimited
from courses.models import User


@dataclass(frozen=True)
class Guesses:
    name: str
    most_wrong: int
    # The count is forgotten this long after the last wrong guess that it took.
    seconds: int

    def admit(self, user: int, *, is_right: bool) -> None:
        """Count a guess, and refuse it past the limit even if it is right.

        Call this outside a transaction.
        """
        key = f"{self.name}:{user}"
        with transaction.atomic():
            # Without this lock, simultaneous guesses would all read the same count.
            User.objects.select_for_update(no_key=True).values("pk").get(pk=user)
            if (wrong := cache.get(key, 0)) >= self.most_wrong:
                raise RateLimited("Too many wrong codes.", self.seconds)
            if not is_right:
                cache.set(key, wrong + 1, self.seconds)


JOIN_CODES = Guesses("join-codes", 20, 600)
ACCESS_CODES = Guesses("access-codes", 10, 120)
