"""The class, which is its enrolled students: neither staff nor the dropped are in any figure."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from courses.assignments.standing import Standing
from courses.models import Attempt, Extension, Item, Member, Override, Work

_ENROLLED = {"role": Member.Role.STUDENT, "dropped": False}


def enrolled(path: str = "") -> Q:
    """A filter for the class, on rows that reach their member by `path`, such as "work__member__"."""
    return Q(**{path + name: value for name, value in _ENROLLED.items()})


def students_of(staff: Standing) -> QuerySet[Member]:
    members = staff.course.members.filter(enrolled()).select_related("user")
    return members.only("course", "role", "section", "extra_time", "user__name", "user__username")


def attempts_on(items: Iterable[Item]) -> QuerySet[Attempt]:
    """What the class sent for credit."""
    return Attempt.objects.filter(enrolled("work__member__"), work__item__in=list(items), counts=True)


def standings_of(staff: Standing, members: Iterable[Member], items: Iterable[Item] = ()) -> list[Standing]:
    """In a fixed number of queries. Each knows all its deadlines, but of its work only that on `items`."""
    standings = {member.pk: Standing(member, term=staff.term) for member in members}
    for standing in standings.values():
        standing.works, standing.extensions, standing.overrides = {}, {}, {}

    def theirs(rows: QuerySet) -> Iterable[tuple[Standing, Any]]:
        return ((standings[row.member_id], row) for row in rows if row.member_id in standings)

    assignments = list(staff.outline.assignments.values())
    for standing, extension in theirs(Extension.objects.filter(assignment__in=assignments).order_by("pk")):
        standing.extensions[extension.assignment_id] = extension
    for standing, override in theirs(Override.objects.filter(assignment__in=assignments).order_by("pk")):
        standing.overrides[override.assignment_id] = override
    works = Work.objects.defer("draft")
    # Late days spent anywhere shorten the other deadlines.
    late = works.filter(item__in=list(staff.outline.items), late_days__gt=0)
    for standing, work in (*theirs(late), *theirs(works.filter(item__in=list(items)))):
        standing.works[work.item_id] = work
    return list(standings.values())
