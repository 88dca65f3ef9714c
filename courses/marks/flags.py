"""Asking a worker to look for flags. Its side is `courses.insight.cheat_checks`."""

from collections.abc import Iterable

from courses.models import Work
from exercises import queue
from exercises.models import Job

COMPARE, RETRAIN = "flag-alike", "flag-lookup"


def owner_of(item: int) -> str:
    return f"flags:{item}"


def look_for_flags(item: int) -> None:
    queue.enqueue(COMPARE, item, owner_of(item), Job.Priority.BACKGROUND)


def is_looking(items: Iterable[int]) -> bool:
    return Job.objects.filter(owner__in=[owner_of(item) for item in items]).exists()


def look_at_new_finals() -> None:
    """Look wherever a model that counts for homework is unchecked. A competition waits for its close."""
    unchecked = Work.objects.filter(
        exercise__kind="model", item__isnull=False, seat=None, final__checked=False
    )
    for item in unchecked.values_list("item", flat=True).distinct():
        look_for_flags(item)
