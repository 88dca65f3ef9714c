"""Access checks for competitions."""

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from courses.competitions.teams import rules_of
from courses.models import Assignment, Item, Member, User
from courses.policy.kinds import kind_of
from courses.policy.outline import outline_of
from courses.policy.student_state import StudentState
from courses.web.access import assignment_for, member_in
from exercises.submissions import Refused


def competition_for(state: StudentState, assignment: str) -> Item:
    if not kind_of(found := assignment_for(state, assignment)).has_teams:
        raise Http404
    return state.outline.items_of(found)[0]


def entrant_in(user: User, course: str, assignment: str) -> tuple[StudentState, Item]:
    state = member_in(user, course, assignment)
    return state, competition_for(state, assignment)


def public_competitions() -> QuerySet[Assignment]:
    opened = Q(opens=None) | Q(opens__lte=timezone.now())
    return Assignment.objects.filter(opened, settings__public=True, retired=False).select_related("course")


def public_competition(course: str, assignment: str) -> Item:
    outline = outline_of(
        get_object_or_404(public_competitions(), course__slug=course, slug=assignment).course
    )
    return outline.items_of(outline.assignments[assignment])[0]


def sign_up(user: User, item: Item) -> None:
    """Let a person enter. An outsider becomes a guest, who counts as dropped from the rest of the course."""
    if rules_of(item).open_sign_up:
        guest = {"dropped": True, "guest": True}
        member, _ = Member.objects.get_or_create(course=item.assignment.course, user=user, defaults=guest)
        if member.dropped and not member.guest:
            raise Refused("You were dropped from this competition's course. Ask its host to add you again.")
    elif not user.memberships.filter(course=item.assignment.course, dropped=False).exists():
        raise Refused("Only the people in its course can enter this competition.")
