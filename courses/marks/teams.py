"""Updating a team's places and marks from its entries. Call these with the contest locked."""

from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from courses.marks import summary
from courses.marks.groups import keep_with_the_enrolled
from courses.models import Course, Work
from courses.models.competitions import Contest, Seat, Team, TeamEntry
from courses.policy.boards import FINALS, Board, best_first, ranked
from grader.boards.ranks import group_starts, sort_key
from grader.marking.intervals import Estimate
from grader.results import CRASHED


def update_team(contest: Contest, *teams: Team) -> None:
    """Work out each team's counts, scores and marks from its entries, and rank again if any has moved."""
    before = [_places(contest, team) for team in teams]
    for team in teams:
        _update(contest, team)
    if [_places(contest, team) for team in teams] != before:
        rerank(contest)


def follow_enrolment(course: Course) -> None:
    """Take teams whose members have all been dropped off the boards that are not final, or put them back."""
    keep_with_the_enrolled(course)
    for contest in Contest.objects.filter(item__assignment__course=course, revealed_at=None):
        update_team(contest, *_with_withdrawal(contest.teams.all()).exclude(withdrawn=F("all_dropped")))


def _with_withdrawal(teams: QuerySet[Team]) -> QuerySet[Any]:
    seats = Seat.objects.filter(team=OuterRef("pk"))
    return teams.annotate(all_dropped=~Exists(seats.exclude(member__dropped=True, member__guest=False)))


def _update(contest: Contest, team: Team) -> None:
    sent = list(team.entries.select_related("attempt").defer("lineage"))
    entries = [entry for entry in sent if entry.attempt.counts]
    team.used = sum(entry.attempt.spent for entry in entries)
    team.pending = sum(not entry.attempt.verdict for entry in entries)
    team.rescoring = any(entry.round is not None and entry.round < contest.round for entry in sent)
    if not contest.revealed_at:
        team.withdrawn = _with_withdrawal(Team.objects.filter(pk=team.pk)).get().all_dropped
    # The old scores stand until all the new ones exist.
    marks = {} if team.rescoring and not team.disqualified else _score(contest, team, entries)
    team.save()
    summary.copy_from_team(team, marks)
    if contest.revealed_at:
        summary.use_better_finals(Work.objects.filter(seat__team=team))


def _places(contest: Contest, team: Team) -> tuple[Any, ...]:
    private = (team.private, team.private_order, team.private_entry) if contest.revealed_at else ()
    return team.public, team.public_order, team.public_entry, *private


def _score(contest: Contest, team: Team, entries: list[TeamEntry]) -> dict[str, Any]:
    """Choose the finals and fill in the team's scores. Return the marks of its members' work."""
    released = best_first(contest, [entry for entry in entries if entry.released], "public")
    picked = [entry for entry in entries if entry.picked and entry.public]
    finals = [*picked, *(entry for entry in released if not entry.picked)][:FINALS]
    if changed := [entry for entry in entries if entry.final != (entry in finals)]:
        for entry in changed:
            entry.final = not entry.final
        TeamEntry.objects.bulk_update(changed, ["final"])

    bests: dict[Board, list[TeamEntry]] = {
        "public": released,
        "private": best_first(contest, finals, "private"),
    }
    for board, candidates in bests.items():
        score = getattr(candidates[0], board) if candidates else None
        is_listed = score and not (team.of_staff or team.disqualified or team.withdrawn)
        setattr(team, board, score)
        setattr(team, f"{board}_entry", candidates[0].pk if candidates else None)
        setattr(team, f"{board}_order", sort_key(contest.metric, score[0]) if score and is_listed else None)

    if team.disqualified:
        return {"provisional": 0, "share": 0}
    if not released:
        share = (
            0 if any(entry.attempt.spent and entry.attempt.verdict in CRASHED for entry in entries) else None
        )
        return {"final": None, "provisional": share, "share": share}
    return {
        # Until the holdout opens: which final is the better is itself a fact about it.
        "final": finals[0].pk,
        "provisional": released[0].attempt.provisional,
        "share": max(entry.attempt.share or 0 for entry in finals),
    }


def rerank(contest: Contest) -> None:
    boards: list[Board] = ["public", "private"] if contest.revealed_at else ["public"]
    for board in boards:
        scores = [Estimate(*score) for score in ranked(contest, board).values_list(board, flat=True)]
        contest.boards[board] = {"size": len(scores), "groups": group_starts(scores)}
    contest.save(update_fields=["boards"])
    if contest.revealed_at:
        former = enumerate(ranked(contest, "public").values_list("pk", "public_rank"), 1)
        moved = [Team(pk=pk, public_rank=rank) for rank, (pk, stored) in former if rank != stored]
        Team.objects.bulk_update(moved, ["public_rank"], batch_size=200)
