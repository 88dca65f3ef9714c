from typing import Any

from django import template

from courses.assignments.drafts import page_draft, values_of
from courses.groups.moves import earlier_draft_path
from courses.models import Assignment, Course, Item, Member, User
from courses.policy.cohort import with_users
from courses.policy.kinds import kind_of
from courses.policy.sections import is_hidden_from, visible_members
from courses.policy.student_state import StudentState

register = template.Library()


@register.inclusion_tag("groups/line.html")
def group_line(
    state: StudentState, homework: Assignment, item: Item | None = None, of: Member | None = None
) -> dict[str, Any]:
    """Say with whom the viewer, or the student `of` whom staff are reading, shares this homework."""
    if homework.pk not in state.outline.grouped:
        return {}
    member = of or state.member
    seats = member.seats.filter(team__homework=homework)
    others = Member.objects.filter(seats__team__in=seats.values("team")).exclude(pk=member.pk).order_by("pk")
    named = others.filter(pk__in=visible_members(state.member)) if state.member.is_staff else others
    draft = page_draft(member.user, earlier_draft_path(item)) if item else {}
    return {
        "state": state,
        "assignment": homework,
        "size": kind_of(homework).group_size,
        "others": (people := with_users(named)),
        "unnamed": others.count() - len(people) if state.member.is_staff else 0,
        "is_own": member == state.member,
        "earlier": [value for value in values_of(draft).values() if value],
    }


@register.simple_tag
def name_for(viewer: User, course: Course, person: User | None, missing: str) -> str:
    """Name whoever acted for a group, unless they are outside the viewer's sections."""
    return (
        "a student of another section" if is_hidden_from(viewer, course, person) else str(person or missing)
    )
