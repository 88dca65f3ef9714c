"""A team's entries: adding one, picking the finals, and listing them as the team may see them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from courses.competitions.teams import own_team, team_of
from courses.marks.teams import update_team
from courses.models import Attempt, Item
from courses.models.competitions import Seat, Team, TeamEntry
from courses.policy.boards import FINALS
from courses.policy.student_state import StudentState
from exercises.arithmetic import visible
from exercises.submissions import Refused
from grader.marking.intervals import Estimate

RECENT = 10
MAX_NOTE = 200


def add_entry(team: Team, attempt: Attempt, note: str) -> None:
    """Enter an attempt, in the transaction that received it and with `locked_team`'s team."""
    lineage, version = [team.pk, *team.absorbed], str(attempt.submission.version_id)
    team.entries.create(attempt=attempt, lineage=lineage, sent_for_id=version, note=_checked(note))
    update_team(team.competition, team)


def set_note(team: Team | None, entry: int, note: str) -> None:
    if not (team and team.entries.filter(pk=entry).update(note=_checked(note))):
        raise Refused("That is not an entry of your team.", 404)


def _checked(note: str) -> str:
    if len(note := visible(note)) > MAX_NOTE:
        raise Refused(f"A note has at most {MAX_NOTE} characters, and this has {len(note):,}.", 400)
    return note


def pick_finals(state: StudentState, item: Item, add: Collection[int], drop: Collection[int] | None) -> None:
    """Pick the entries in `add`, in place of those in `drop` or, for None, of all the others."""
    with own_team(state, item) as team:
        if state.has_closed(item.assignment) or team.competition.closed_at:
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
        update_team(team.competition, team)


@dataclass(frozen=True)
class Listed:
    """An entry with only the scores that may be seen."""

    attempt: Attempt
    # None for a file that was refused, and so cost no entry.
    number: int | None
    filename: str
    note: str
    team: int
    picked: bool
    final: bool
    # It is the final that gives the team's mark.
    earns: bool
    scored: bool
    public: Estimate | None
    private: Estimate | None


def listed(entries: Iterable[Any], revealed: bool) -> list[Listed]:
    """Return entries from `labelled` with only the scores that may be seen."""
    return [
        Listed(
            entry.attempt,
            entry.number if entry.attempt.spent else None,
            entry.filename,
            entry.note,
            entry.team_id,
            entry.picked,
            entry.final,
            earns=revealed and entry.earns,
            scored=bool(entry.public),
            public=Estimate(*entry.public) if entry.public and entry.shows_public(revealed) else None,
            private=Estimate(*entry.private) if entry.private and entry.shows_private(revealed) else None,
        )
        for entry in entries
    ]


def labelled(entries: QuerySet[TeamEntry]) -> QuerySet[TeamEntry]:
    """Annotate each entry with its file's name, its number in its team, and whether it `earns` the mark."""
    so_far = TeamEntry.objects.filter(team=OuterRef("team"), pk__lte=OuterRef("pk"), attempt__spent=True)
    number = Subquery(so_far.values("team").annotate(count=Count("pk")).values("count"))
    earns = Exists(Seat.objects.filter(team=OuterRef("team"), work__final=OuterRef("pk")))
    return entries.select_related("attempt").annotate(
        filename=F("attempt__submission__filename"), number=number, earns=earns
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
        "mark": state.student_mark(item.assignment),
        "earning": next((row for row in rows if row.earns), None),
        "attempts": [row.attempt for row in rows],
        "metric": team and team.competition.metric_name,
    }
