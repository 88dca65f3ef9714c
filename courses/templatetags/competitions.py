from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django import template
from django.db.models import Max, Q
from django.utils import timezone

from courses.competitions.board import Leaderboard
from courses.models import Assignment, User
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from courses.web.competitions.access import public_competitions
from exercises.model_report import is_percentage
from grader.boards.ranks import decimals
from grader.marking.metrics import metric_of

register = template.Library()
MOST_LISTED = 20


class Listing(NamedTuple):
    competition: Assignment
    due: datetime | None
    closed: bool


@register.filter
def score(value: float, metric: str) -> str:
    """Format a score with one more digit than a result's report has, since scores on a board are close."""
    return _written(value, metric, decimals(metric_of(metric), [value]))


@register.filter
def on_board(value: float, board: Leaderboard) -> str:
    return _written(value, board.contest.metric_name, board.decimals)


@register.filter
def closed_on(state: StudentState, assignment: Assignment) -> datetime | None:
    """Return when a competition closed, which its host may have done before it was due."""
    has_closed = kind_of(assignment).has_teams and state.has_closed(assignment)
    return state.deadline(assignment).due if has_closed else None


def _written(value: float, metric: str, places: int) -> str:
    if abs(value) >= 1e9:
        return f"{value:.3g}"
    return f"{value:.2%}" if is_percentage(metric) else f"{value:z,.{places}f}"


@register.simple_tag
def listed_publicly(but: Collection[Assignment] | None) -> list[Listing]:
    """Return the public competitions: open ones first, and newest first within each group."""
    now, closed_at = timezone.now(), Max("items__contest__closed_at", filter=Q(items__retired=False))
    found = [
        Listing(
            each, each.closed_at or each.due, bool(each.closed_at) or kind_of(each).deadline().has_closed(now)
        )
        for each in public_competitions().annotate(closed_at=closed_at).order_by("-pk")
        if each not in (but or ())
    ]
    return sorted(found, key=lambda listing: listing.closed)[:MOST_LISTED]


@register.simple_tag
def entered_as_guest(user: User) -> list[Assignment]:
    competitions = Assignment.objects.filter(retired=False, settings__open_sign_up=True)
    works = {"items__works__member__user": user, "items__works__member__guest": True}
    return list(competitions.filter(**works).select_related("course").distinct())
