"""What students do about their own groups: invite, join and leave."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from courses.competitions.names import pseudonym
from courses.competitions.teams import renew_invitation, with_invitation
from courses.groups.moves import move
from courses.marks.locks import lock_course
from courses.models import Assignment
from courses.models.competitions import Team
from courses.models.gradebook import Change
from courses.models.people import enrolled
from courses.policy.deadlines import closing_time
from courses.policy.groups import group_of, members_in
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused


def why_groups_are_fixed(state: StudentState, homework: Assignment) -> str:
    if state.member.is_staff:
        return "Staff work alone."
    if kind_of(homework).group_size == 1:
        return "This takes no new groups."
    if not getattr(homework.rules, "students_form_groups", False):
        return "Your instructor sets the groups."
    if (ends := closing_time(homework.due)) and state.now >= ends:
        return "The due time has passed, so only your instructor can change groups."
    return ""


def has_handed_in(team: Team) -> bool:
    return team.works.filter(used__gt=0).exists()


def has_room(team: Team, homework: Assignment) -> bool:
    return members_in(team).filter(enrolled()).count() < kind_of(homework).group_size


def invite(state: StudentState, homework: Assignment) -> None:
    """Begin a group or, in one, make a new invitation, which ends the one before."""
    with _forming(state, homework) as ours:
        if ours:
            renew_invitation(ours)
        else:
            team = homework.teams.create(name=pseudonym(homework.teams.all()))
            move(homework, {state.member: team}, state.member.user)


def join(state: StudentState, homework: Assignment, code: str) -> list[Change]:
    with _forming(state, homework) as ours:
        if (theirs := with_invitation(homework.teams.all(), code)) == ours:
            return []
        if not has_room(theirs, homework):
            raise Refused(f"That group is full: a group has at most {kind_of(homework).group_size} students.")
        _require_free_to_go(ours)
        return move(homework, {state.member: theirs}, state.member.user)


def leave(state: StudentState, homework: Assignment) -> None:
    with _forming(state, homework) as ours:
        if ours:
            _require_free_to_go(ours)
            move(homework, {state.member: None}, state.member.user)


def _require_free_to_go(team: Team | None) -> None:
    # Or one finished homework could be passed round the class, by joining and leaving.
    if team and team.seats.count() > 1 and has_handed_in(team):
        raise Refused("Your group has handed work in, so only your instructor can take you out of it.")


@contextmanager
def _forming(state: StudentState, homework: Assignment) -> Iterator[Team | None]:
    """Lock the course, and yield the student's group."""
    if reason := why_groups_are_fixed(state, homework):
        raise Refused(reason)
    with transaction.atomic():
        if lock_course(state.course.pk).edition != state.course.edition:
            raise Refused("The course has just changed. Try again.", 409)
        yield group_of(state.member, homework)
