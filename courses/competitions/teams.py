"""Forming teams. Entries never leave a team, so no move resets a quota or a Ladder."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courses.competitions.names import chosen_name, pseudonym
from courses.marks.locks import lock_contest
from courses.marks.record import require_plain_reason, team_on_record
from courses.marks.teams import rerank, update_team
from courses.marks.work import open_work
from courses.models import Attempt, Item, User, Work
from courses.models.competitions import Seat, Team, TeamEntry, new_invitation
from courses.models.gradebook import Change
from courses.policy.deadlines import closing_time
from courses.policy.student_state import StudentState
from courses.policy.times import when
from courses.spec.course import Competition, in_zone
from exercises.submissions import Refused


def rules_of(item: Item) -> Competition:
    assert isinstance(item.assignment.rules, Competition)
    return item.assignment.rules


def team_of(state: StudentState, item: Item) -> Team | None:
    return Team.objects.filter(seats__work__member=state.member, seats__work__item=item).first()


def locked_team(state: StudentState, item: Item, work: Work) -> Team:
    """Return the person's team, created if need be, with its contest locked. Call this in a transaction."""
    contest = lock_contest(item.pk)
    if not (team := Team.objects.filter(seats__work=work).first()):
        team = contest.teams.create(name=pseudonym(contest.teams.all()), of_staff=state.member.is_staff)
        team.seats.create(member=state.member, work=work)
    if team.disqualified:
        raise Refused(f"Your team has been disqualified: {team.disqualified}")
    team.contest = contest
    return team


@contextmanager
def own_team(state: StudentState, item: Item) -> Iterator[Team]:
    work = open_work(state.member, item.exercise, item)
    with transaction.atomic():
        yield locked_team(state, item, work)


def rename(state: StudentState, item: Item, typed: str) -> None:
    with own_team(state, item) as team:
        if typed != team.name:
            if reason := why_name_is_fixed(state, item, team):
                raise Refused(reason)
            team.name = chosen_name(team, typed)
            team.save(update_fields=["name"])


def own_seat(state: StudentState, item: Item) -> QuerySet[Seat]:
    return Seat.objects.filter(work__member=state.member, work__item=item)


def show_own_name(state: StudentState, item: Item) -> None:
    with own_team(state, item):
        own_seat(state, item).update(shows_name=True)


def hide_own_name(state: StudentState, item: Item) -> None:
    """Take the person's name off the board, even after the close or a disqualification."""
    own_seat(state, item).update(shows_name=False)


def why_name_is_fixed(state: StudentState, item: Item, team: Team | None) -> str:
    if state.has_closed(item.assignment):
        return "The competition has closed, so names are fixed."
    return "The host has set your team's name." if team and team.named_by_host else ""


def invite(state: StudentState, item: Item) -> None:
    """Make a new invitation. The team's earlier one stops working."""
    _require_forming(state, item)
    with own_team(state, item) as team:
        renew_invitation(team)


def renew_invitation(team: Team) -> None:
    team.invitation = new_invitation()
    team.save(update_fields=["invitation"])


def inviting(item: Item, code: str) -> Team:
    return with_invitation(Team.objects.filter(contest=item.pk), code)


def with_invitation(teams: QuerySet[Team], code: str) -> Team:
    """Return the team that has this invitation, given as its code or as its whole link."""
    code = code.strip().rpartition("=")[2].lower()
    if not (team := code.isalnum() and teams.filter(invitation=code).first()):
        raise Refused("No team has that invitation. Ask for a new one.", 404)
    return team


def join(state: StudentState, item: Item, code: str) -> None:
    """Merge the person's whole team, and its entries, into the team that invited them."""
    _require_forming(state, item)
    with own_team(state, item) as ours:
        if (theirs := inviting(item, code)) == ours:
            return
        if reason := why_not_mergeable(state, item, ours, theirs):
            raise Refused(reason)
        ours.seats.update(team=theirs)
        ours.entries.update(team=theirs)
        if ours.used and theirs.used:
            # Each side picked without knowing of the other's entries, which may be better.
            theirs.entries.update(picked=False)
        theirs.absorbed += [ours.pk, *ours.absorbed]
        ours.delete()
        update_team(ours.competition, theirs)
        rerank(ours.competition)


def leave(state: StudentState, item: Item) -> None:
    _require_forming(state, item)
    with own_team(state, item) as team:
        if team.used:
            raise Refused("You cannot leave a team that has entered: you have all seen its scores.")
        if team.seats.count() > 1:
            alone = team.competition.teams.create(
                name=pseudonym(team.competition.teams.all()), of_staff=team.of_staff
            )
            Seat.objects.filter(team=team, work__member=state.member).update(team=alone)
            TeamEntry.objects.filter(team=team, attempt__work__member=state.member).update(team=alone)


def disqualify(item: Item, pk: int, reason: str, by: User) -> list[Change]:
    """Remove a team from the boards and take away its points. An empty reason reinstates it."""
    require_plain_reason(reason)
    with _hosted_team(item, pk) as team:
        team.disqualified = reason
        with team_on_record(
            team, f"The team was {'disqualified' if reason else 'reinstated'}", by, reason
        ) as record:
            record.mention(record.before, item.assignment)
            update_team(team.competition, team)
    return record.changes


def impose_name(item: Item, pk: int, typed: str) -> None:
    with _hosted_team(item, pk) as team:
        team.name, team.named_by_host = chosen_name(team, typed), True
        team.save(update_fields=["name", "named_by_host"])


@contextmanager
def _hosted_team(item: Item, pk: int) -> Iterator[Team]:
    with transaction.atomic():
        if not (team := lock_contest(item.pk).teams.filter(pk=pk).first()):
            raise Refused("That team has since joined another.", 404)
        yield team


def merge_deadline(item: Item) -> datetime | None:
    moment = rules_of(item).merge_deadline
    return moment and in_zone(moment, item.assignment.course.zone)


def why_teams_are_fixed(state: StudentState, item: Item) -> str:
    if rules_of(item).team_size == 1:
        return "In this competition everyone enters alone."
    if state.has_closed(item.assignment):
        return "The competition has closed, so teams are fixed."
    if (ends := closing_time(merge_deadline(item))) and state.now >= ends:
        return f"Teams have been fixed since {when(merge_deadline(item), state.course)}."
    return ""


def _require_forming(state: StudentState, item: Item) -> None:
    if reason := why_teams_are_fixed(state, item):
        raise Refused(reason)


def why_not_mergeable(state: StudentState, item: Item, ours: Team | None, theirs: Team) -> str:
    rules, both = rules_of(item), [team for team in (ours, theirs) if team]
    if any(team.disqualified for team in both):
        return "A disqualified team cannot merge."
    if (ours.of_staff if ours else state.member.is_staff) != theirs.of_staff:
        return "Staff and entrants cannot share a team."
    if (size := Seat.objects.filter(team__in=both).count() + (ours is None)) > rules.team_size:
        return f"Together you would be {size}, and a team has at most {rules.team_size} people."
    if any(team.pending or team.rescoring for team in both):
        return "Wait until both teams' entries have been graded."
    used = sum(team.used for team in both)
    if (most := _most_entries_by_now(state, item)) and used > most:
        return f"Together you have made {used} entries, and by now one team could have made at most {most}."
    return ""


def _most_entries_by_now(state: StudentState, item: Item) -> int | None:
    """Return how many entries one team could have made, counting days from the competition's first entry."""
    rules, zone = rules_of(item), state.course.zone
    limits = [rules.attempts]
    if rules.submissions_per_day and (first := Attempt.objects.filter(work__item=item).first()):
        days = (state.now.astimezone(zone).date() - first.received_at.astimezone(zone).date()).days + 1
        limits.append(days * rules.submissions_per_day)
    return min(filter(None, limits), default=None)
