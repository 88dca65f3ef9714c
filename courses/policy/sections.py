"""Sections, and whom each member of staff may see.

Canvas and Moodle list all of someone's sections in one cell, which is kept whole for their exports.
"""

import re
from collections import Counter
from collections.abc import Collection
from typing import TypeVar

from django.db.models import Q, QuerySet

from courses.models import Course, Member, User
from courses.models.competitions import Seat
from courses.policy.cohort import students_of

Rows = TypeVar("Rows", bound=QuerySet)


class Sections:
    """The sections that some members are in."""

    def __init__(self, members: QuerySet[Member]) -> None:
        cells = members.values_list("section", flat=True).distinct()
        from_canvas = set(cells.filter(identity__has_key="canvas_id"))
        # Each section cell, with the names that it lists.
        self.cells = {cell: _names_in(cell, cell in from_canvas) for cell in cells}

    @property
    def names(self) -> list[str]:
        """The sections to choose from."""
        listings = Counter(name for names in self.cells.values() for name in names)
        offered = set()
        for cell, names in self.cells.items():
            # Pieces that are in no other cell would all choose the same people, and may be one name.
            is_list = ", " in cell or any(listings[name] > 1 for name in names)
            offered |= names if is_list else {cell}
        return sorted(offered - {""})

    def any_of(self, names: Collection[str]) -> Q:
        """Return a filter for the members who are in any of these sections."""
        cells = [cell for cell, listed in self.cells.items() if cell and {cell, *listed} & set(names)]
        return Q(section__in=cells)


def is_limited(staff: Member) -> bool:
    """Return whether they see only some sections, as an assistant who has been given any does."""
    return staff.role == Member.Role.ASSISTANT and bool(staff.section)


def visible_students(staff: Member, *, dropped: bool = False) -> QuerySet[Member]:
    """Return the enrolled students whom a member of staff may see and, if asked, the dropped ones."""
    return students_of(staff.course, dropped=dropped).filter(_within_sections(staff))


def visible_members(staff: Member) -> QuerySet[Member]:
    """Return everyone whose work a member of staff may see: also the dropped, guests and the staff."""
    members = Member.objects.filter(course=staff.course_id)
    return (
        members.filter(_within_sections(staff) | ~Q(role=Member.Role.STUDENT))
        if is_limited(staff)
        else members
    )


def on_visible_work(staff: Member) -> Q:
    """Return a filter for rows whose `work` is a visible student's. Each member has their group's work."""
    students = visible_students(staff)
    theirs = Q(work__member__in=students)
    if is_limited(staff):
        theirs |= Q(work__group__in=Seat.objects.filter(member__in=students).values("team"))
    return theirs


def is_hidden_from(viewer: User, course: Course, person: User | None) -> bool:
    """Return whether the viewer is an assistant in the course, and the person is of another section."""
    staff = course.members.filter(user=viewer).first() if person else None
    return bool(staff and is_limited(staff) and not visible_members(staff).filter(user=person).exists())


def wholly_visible(staff: Member, rows: Rows, *paths: str) -> Rows:
    """Return the rows, such as teams, all of whose people the staff may see. `paths` lead to the members."""
    if is_limited(staff):
        hidden = staff.course.members.filter(role=Member.Role.STUDENT).exclude(_within_sections(staff))
        for path in paths:
            rows = rows.exclude(**{f"{path}__in": hidden})
    return rows


def _within_sections(staff: Member) -> Q:
    if not is_limited(staff):
        return Q()
    sections = Sections(students_of(staff.course, dropped=True))
    names = _names_in(staff.section, "canvas_id" in staff.identity)
    if staff.section in sections.cells:
        # "Mon, 10am" is one section, and must not reach "Mon, 2pm" through "Mon".
        names &= sections.cells.keys()
    return sections.any_of({staff.section, *names})


def _names_in(cell: str, is_from_canvas: bool) -> set[str]:
    # Only Canvas puts "and" between them.
    return set(re.split(",? and |, " if is_from_canvas else ", ", cell))
