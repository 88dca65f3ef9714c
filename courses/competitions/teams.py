"""Forming teams. Entries never leave a team, so no move resets a quota or a Ladder."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction

from courses.assignments.deadlines import closing_time
from courses.assignments.standing import Standing
from courses.assignments.work import open_work
from courses.competitions.names import chosen_name, pseudonym
from courses.competitions.summaries import FINALS, rerank, settle_team
from courses.files.schema import Competition, in_zone
from courses.gradebook.record import team_on_record
from courses.models import Item, Work
from courses.models.competitions import Contest, Seat, Team, TeamEntry, new_invitation
from courses.times import when
from exercises.submissions import Refused

MAX_REASON = 1000


def rules_of(item: Item) -> Competition:
    assert isinstance(item.assignment.rules, Competition)
    return item.assignment.rules


def team_of(standing: Standing, item: Item) -> Team | None:
    return Team.objects.filter(seats__work__member=standing.member, seats__work__item=item).first()


def locked_team(standing: Standing, item: Item, work: Work) -> Team:
    """The person's team, begun if need be, with its contest locked. Call this in a transaction."""
    contest = Contest.locked(item.pk)
    if not (team := Team.objects.filter(seats=work.pk).first()):
        team = contest.teams.create(name=pseudonym(contest), of_staff=standing.member.is_staff)
        team.seats.create(work=work)
    team.contest = contest
    return team


@contextmanager
def own_team(standing: Standing, item: Item) -> Iterator[Team]:
    work = open_work(standing.member, item.exercise, item)
    with transaction.atomic():
        yield locked_team(standing, item, work)


def rename(standing: Standing, item: Item, typed: str, *, shows_members: bool) -> None:
    """With no name, the team goes back to a pseudonym."""
    with own_team(standing, item) as team:
        team.name = chosen_name(team, typed) if typed.strip() else pseudonym(team.contest)
        team.shows_members = shows_members
        team.save(update_fields=["name", "shows_members"])


def invite(standing: Standing, item: Item) -> None:
    """Make a new invitation, which ends the one before."""
    _require_forming(standing, item)
    with own_team(standing, item) as team:
        team.invitation = new_invitation()
        team.save(update_fields=["invitation"])


def inviting(item: Item, code: str) -> Team:
    """From an invitation's code, or its whole link."""
    code = code.strip().rpartition("=")[2].lower()
    if not (team := code.isalnum() and Team.objects.filter(contest=item.pk, invitation=code).first()):
        raise Refused("No team has that invitation. Ask for a new one.", 404)
    return team


def join(standing: Standing, item: Item, code: str) -> None:
    """Merge the person's whole team into the one that invited them, with all that it has spent."""
    _require_forming(standing, item)
    with own_team(standing, item) as ours:
        if (theirs := inviting(item, code)) == ours:
            return
        _require_mergeable(rules_of(item), ours, theirs)
        ours.seats.update(team=theirs)
        ours.entries.update(team=theirs)
        if (picks := theirs.entries.filter(picked=True)).count() > FINALS:
            picks.update(picked=False)
        theirs.absorbed += [ours.pk, *ours.absorbed]
        theirs.shows_members &= ours.shows_members
        ours.delete()
        settle_team(ours.contest, theirs)
        rerank(ours.contest)


def leave(standing: Standing, item: Item) -> None:
    _require_forming(standing, item)
    with own_team(standing, item) as team:
        if team.used or team.disqualified:
            raise Refused("You cannot leave a team that has entered: you have all seen its scores.")
        if team.seats.count() > 1:
            alone = team.contest.teams.create(name=pseudonym(team.contest), of_staff=team.of_staff)
            Seat.objects.filter(team=team, work__member=standing.member).update(team=alone)
            TeamEntry.objects.filter(team=team, attempt__work__member=standing.member).update(team=alone)


def disqualify(item: Item, pk: int, reason: str) -> None:
    """Take a team off the boards and its points away or, with no reason, give both back."""
    if len(reason) > MAX_REASON or "\0" in reason:
        raise Refused(f"A reason is plain text of at most {MAX_REASON:,} characters.", 400)
    with transaction.atomic():
        contest = Contest.locked(item.pk)
        if not (team := contest.teams.filter(pk=pk).first()):
            raise Refused("That team has since joined another.", 404)
        team.disqualified = reason
        with team_on_record(team, f"The team was {'disqualified' if reason else 'reinstated'}", reason):
            settle_team(contest, team)


def merge_deadline(item: Item) -> datetime | None:
    moment = rules_of(item).merge_deadline
    return moment and in_zone(moment, item.assignment.course.zone)


def why_teams_are_fixed(standing: Standing, item: Item) -> str:
    if rules_of(item).team_size == 1:
        return "In this competition everyone enters alone."
    if standing.has_closed(item.assignment):
        return "The competition has closed, so teams are fixed."
    if (ends := closing_time(merge_deadline(item))) and standing.now >= ends:
        return f"Teams have been fixed since {when(merge_deadline(item), standing.course)}."
    return ""


def _require_forming(standing: Standing, item: Item) -> None:
    if reason := why_teams_are_fixed(standing, item):
        raise Refused(reason)


def _require_mergeable(rules: Competition, ours: Team, theirs: Team) -> None:
    if ours.disqualified or theirs.disqualified:
        raise Refused("A disqualified team cannot merge.")
    if ours.of_staff != theirs.of_staff:
        raise Refused("Staff and entrants cannot share a team.")
    if (size := Seat.objects.filter(team__in=[ours, theirs]).count()) > rules.team_size:
        raise Refused(f"Together you would be {size}, and a team has at most {rules.team_size} people.")
    if any(team.pending or team.rescoring for team in (ours, theirs)):
        raise Refused("Wait until both teams' entries have been graded.", 409)
    if rules.attempts and (used := ours.used + theirs.used) > rules.attempts:
        raise Refused(
            f"Together you have made {used} entries, and one team can make at most {rules.attempts}."
        )
