from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django import template
from django.utils import timezone

from courses.competitions.access import public_competitions
from courses.competitions.phases import common_deadline, is_closed
from courses.models import Assignment, User
from exercises.model_report import PERCENTAGES

register = template.Library()
MOST_LISTED = 20


class Listing(NamedTuple):
    competition: Assignment
    due: datetime | None
    closed: bool


@register.filter
def score(value: float, metric: str) -> str:
    """One digit finer than a result's report, as boards are close."""
    if metric in PERCENTAGES:
        return f"{value:.2%}"
    if abs(value) >= 100:
        return f"{value:,.2f}"
    return f"{value:.4f}" if abs(value) >= 0.01 else f"{value:.6g}"


@register.simple_tag
def listed_publicly(but: Collection[Assignment] | None) -> list[Listing]:
    """Those that are open come first, and among each kind the newest."""
    now = timezone.now()
    found = [
        Listing(each, common_deadline(each).due, is_closed(each, now))
        for each in public_competitions().order_by("-pk")
        if each not in (but or ())
    ]
    return sorted(found, key=lambda listing: listing.closed)[:MOST_LISTED]


@register.simple_tag
def entered_as_guest(user: User) -> list[Assignment]:
    competitions = Assignment.objects.filter(kind="competition", retired=False, settings__open_sign_up=True)
    works = {"items__works__member__user": user, "items__works__member__dropped": True}
    return list(competitions.filter(**works).select_related("course").distinct())
