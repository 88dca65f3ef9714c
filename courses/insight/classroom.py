"""Queries for a course's enrolled students. Staff and dropped students are in no figure."""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from courses.models import Attempt, Item
from courses.models.people import enrolled
from courses.policy.cohort import states_of
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState


def attempts_on(items: Iterable[Item]) -> QuerySet[Attempt]:
    """Return the attempts that enrolled students made for credit."""
    return Attempt.objects.filter(enrolled("work__member__"), work__item__in=list(items), counts=True)


def class_states(staff: StudentState, items: Collection[Item] = ()) -> list[StudentState]:
    """Return each enrolled student's state, with all their deadlines but only their marks on `items`."""
    members = visible_students(staff.member).select_related("user")
    named = members.only(
        "course", "role", "section", "extra_time", "joined_at", "user__name", "user__username"
    )
    return list(states_of(staff.course_state, list(named), items))
