"""The order of a competition's entries and teams."""

from collections.abc import Sequence
from typing import Literal, TypeVar

from django.db.models import Case, F, QuerySet, When

from courses.models.competitions import Contest, NewScore, Team, TeamEntry
from grader.boards.ranks import sort_key

Board = Literal["public", "private"]
FINALS = 2
Ranked = TypeVar("Ranked", TeamEntry, NewScore)


def best_first(contest: Contest, entries: Sequence[Ranked], board: Board) -> list[Ranked]:
    """Return the entries that have a score, best first. A tie goes to the earlier entry."""
    metric = contest.metric
    scored = (entry for entry in entries if getattr(entry, board))
    return sorted(scored, key=lambda entry: (sort_key(metric, getattr(entry, board)[0]), entry.pk))


def ranked(contest: Contest, board: Board) -> QuerySet[Team]:
    return contest.teams.filter(**{f"{board}_order__isnull": False}).order_by(
        f"{board}_order", f"{board}_entry"
    )


def ranks_on(contest: Contest, board: Board) -> dict[int, int]:
    return {pk: rank for rank, pk in enumerate(ranked(contest, board).values_list("pk", flat=True), 1)}


def in_rank_order(contest: Contest, board: Board) -> QuerySet[Team]:
    """Return every team in rank order, with the unranked last and by name."""
    entry = Case(When(**{f"{board}_order__isnull": False}, then=f"{board}_entry"))
    return contest.teams.order_by(F(f"{board}_order").asc(nulls_last=True), entry, "name")
