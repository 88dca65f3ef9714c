"""A team's entries: adding one, picking the finals, and listing them as the team may see them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from courses.competitions.teams import own_team, team_of
from courses.marks.teams import update_team
from courses.models import Attempt, Item
from courses.models.competitions import Team, TeamEntry
from courses.policy.boards import FINALS
from courses.policy.student_state import StudentState
from exercises.submissions import Refused
from grader.marking.intervals import Estimate

RECENT = 10


def add_entry(team: Team, attempt: Attempt) -> None:
    """Call this in the transaction that received the attempt, with `locked_team`'s team."""
    lineage = [team.pk, *team.absorbed]
    team.entries.create(attempt=attempt, lineage=lineage, sent_for_id=str(attempt.submission.version_id))
    update_team(team.contest, team)


def pick_finals(state: StudentState, item: Item, add: Collection[int], drop: Collection[int] | None) -> None:
    """Pick the entries in `add`, in place of those in `drop` or, for None, of all the others."""
    with own_team(state, item) as team:
        if state.has_closed(item.assignment) or team.contest.closed_at:
            raise Refused("The competition has closed, so your finals are frozen.")
        eligible = team.entries.filter(attempt__counts=True, public__isnull=False)
        scored = dict(eligible.values_list("pk", "picked"))
        if not scored.keys() >= set(add):
            raise Refused("Only a scored entry of your own team can be final.", 400)
        picks = {
            *add,
            *(pk for pk, picked in scored.items() if picked and drop is not None and pk not in drop),
        }
        if len(picks) > FINALS:
            raise Refused(f"You can pick at most {FINALS} finals. Take one back first.", 400)
        team.entries.filter(picked=True).update(picked=False)
        team.entries.filter(pk__in=picks).update(picked=True)
        update_team(team.contest, team)


@dataclass(frozen=True)
class Listed:
    """An entry with only the scores that may be seen."""

    attempt: Attempt
    number: int
    filename: str
    team: int
    picked: bool
    final: bool
    scored: bool
    public: Estimate | None
    private: Estimate | None


def listed(entries: Iterable[Any], revealed: bool) -> list[Listed]:
    """Return entries from `labelled` with only the scores that may be seen."""
    return [
        Listed(
            entry.attempt,
            entry.number,
            entry.filename,
            entry.team_id,
            entry.picked,
            entry.final,
            scored=bool(entry.public),
            public=Estimate(*entry.public) if entry.public and entry.shows_public(revealed) else None,
            private=Estimate(*entry.private) if entry.private and entry.shows_private(revealed) else None,
        )
        for entry in entries
    ]


def labelled(entries: QuerySet[TeamEntry]) -> QuerySet[TeamEntry]:
    """Annotate each entry with its file's name, and its number among its own team's."""
    so_far = TeamEntry.objects.filter(team=OuterRef("team"), pk__lte=OuterRef("pk")).values("team")
    number = Subquery(so_far.annotate(count=Count("pk")).values("count"))
    return entries.select_related("attempt").annotate(
        filename=F("attempt__submission__filename"), number=number
    )


def newest_first(team: Team | None) -> QuerySet[TeamEntry]:
    entries = labelled(team.entries.all() if team else TeamEntry.objects.none())
    return entries.select_related("attempt__work__member__user").defer("attempt__work__draft").order_by("-pk")


def recent_entries(state: StudentState, item: Item) -> dict[str, Any]:
    """Return what the exercise's page shows of a team's entries, in place of one person's history."""
    team, revealed = team_of(state, item), state.course_state.is_revealed(item.assignment)
    entries = newest_first(team)
    recent = list(entries.values_list("pk", flat=True)[:RECENT])
    rows = listed(entries.filter(Q(pk__in=recent) | Q(final=True)), revealed)
    return {
        "team": team,
        "revealed": revealed,
        "entries": rows,
        "attempts": [row.attempt for row in rows],
        "metric": team and team.contest.metric_name,
    }
