"""What a host sees of the entrants, and does to a whole competition."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from courses.marks.deadline_changes import changing_course
from courses.marks.releases import close_contest
from courses.models import Item, Member, User
from courses.models.competitions import Contest, Seat, Team
from courses.models.flags import FlagQuerySet
from courses.models.gradebook import Change
from courses.policy.cohort import states_of, with_users
from courses.policy.course_state import CourseState
from courses.policy.sections import wholly_visible
from courses.policy.student_state import Points


class Entrant(NamedTuple):
    user: User
    dropped: bool
    mark: Points


def visible_teams(staff: Member, item: Item) -> QuerySet[Team]:
    """Return the teams of whose people, and of whose entries' senders, the staff may see all."""
    teams = Team.objects.filter(contest=item.pk)
    return wholly_visible(staff, teams, "seats__work__member", "entries__attempt__work__member")


def visible_flags(staff: Member, item: Item) -> FlagQuerySet:
    return wholly_visible(staff, item.flags.all(), "attempts__work__member")


def entrants_of(course_state: CourseState, item: Item, teams: list[Team]) -> dict[int, list[Entrant]]:
    """Return each team's people, with their marks as the gradebook has them."""
    team_of = dict(Seat.objects.filter(team__in=teams).values_list("work__member", "team"))
    found = defaultdict(list)
    for state in states_of(course_state, with_users(Member.objects.filter(pk__in=list(team_of))), [item]):
        member = state.member
        entrant = Entrant(member.user, member.dropped and not member.guest, state.staff_mark(item.assignment))
        found[team_of[member.pk]].append(entrant)
    return found


def close(item: Item, by: User) -> list[Change]:
    """Take no more entries. The private board opens once the last has been graded."""
    course = item.assignment.course
    with changing_course(course, course.members.all(), None, "The competition was closed", by) as record:
        if not CourseState(record.course).has_closed(item.assignment):
            close_contest(Contest(pk=item.pk), record.now)
    return record.changes
