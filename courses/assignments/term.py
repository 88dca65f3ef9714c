"""What is the same for everyone in a course at one moment, worked out once however many students ask."""

from collections import defaultdict
from datetime import datetime
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils import timezone

from courses.assignments.deadlines import Allowances, effective_deadline
from courses.competitions.phases import is_closed, is_revealed
from courses.models import Assignment, Course, Extension, Item
from courses.models.competitions import Contest
from courses.outline import Outline, outline_of

# An item's id and points and, if it has a holdout, the item. A gradebook reads these 200,000 times.
Part = tuple[int, float, Item | None]


def part_of(item: Item) -> Part:
    return item.id, item.exercise.points, item if item.exercise.data_id else None


class Term:
    def __init__(self, course: Course, now: datetime | None = None, outline: Outline | None = None) -> None:
        """With an `outline`, it is the course as it was before a publication."""
        self.course, self._is_past = course, outline is not None
        self.outline = outline or outline_of(course)
        self.now = now or timezone.now()
        self._closed: dict[tuple[int, Allowances], bool] = {}
        self._revealed: dict[int, bool] = {}
        self._closings: dict[int, _Closings] = {}

    @cached_property
    def parts(self) -> dict[int, list[Part]]:
        return _parts(self.outline)

    @cached_property
    def has_ended(self) -> bool:
        ends = self.outline.spec.grading.ends
        return ends is not None and self.now.astimezone(self.course.zone).date() > ends

    def has_closed(self, assignment: Assignment, given: Allowances) -> bool:
        if (closed := self._closed.get(key := (assignment.id, given))) is None:
            closed = self._closed[key] = (
                is_closed(assignment, self.now)
                if assignment.kind == "competition"
                else effective_deadline(assignment, given).has_closed(self.now)
            )
        return closed

    def is_revealed(self, item: Item) -> bool:
        if item.id not in self._revealed:
            # Asking can open a competition's holdout for good, which a date since replaced must not do.
            self._revealed[item.id] = (
                Contest.objects.filter(pk=item.id, revealed_at__isnull=False).exists()
                if self._is_past
                else is_revealed(item, self.now)
            )
        return self._revealed[item.id]

    def has_closed_for_all(self, assignment: Assignment) -> bool:
        return self._closings_of(assignment).now

    def has_ever_closed_for_all(self, assignment: Assignment) -> bool:
        """Even if it has since been reopened for someone."""
        return self._closings_of(assignment).ever

    def _closings_of(self, assignment: Assignment) -> "_Closings":
        if assignment.id not in self._closings:
            due = assignment.due is not None and self.now >= assignment.due
            self._closings[assignment.id] = self._replay(assignment) if due else _Closings(False, False)
        return self._closings[assignment.id]

    def _replay(self, assignment: Assignment) -> "_Closings":
        is_exam = assignment.kind == "exam"
        extra_time = self._most_extra_time if is_exam else 0

        @cache
        def closes(due: datetime | None = None, minutes: int | None = None) -> Any:
            given = Allowances(due, self.outline.spec.late_days, extra_time, minutes)
            return effective_deadline(assignment, given).closes

        ever, closings = False, {0: closes()}
        extensions = self._exam_extensions if is_exam else _extensions_to([assignment.id])
        for member, due, minutes, granted in extensions[assignment.id]:
            ever = ever or all(granted >= closing for closing in closings.values())
            closings[member] = closes(due, minutes)
        now = self.now >= max(closings.values())
        return _Closings(now, ever or now)

    @cached_property
    def _exam_extensions(self) -> dict[int, list[Any]]:
        """All at once, as a total asks about every exam."""
        return _extensions_to([each.id for each in self.outline.assignments.values() if each.kind == "exam"])

    @cached_property
    def _most_extra_time(self) -> int:
        return self.course.members.filter(dropped=False).aggregate(most=Max("extra_time"))["most"] or 0


def _extensions_to(assignments: list[int]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    rows = Extension.objects.filter(assignment__in=assignments, member__dropped=False).order_by("pk")
    for assignment, *terms in rows.values_list("assignment", "member", "due", "minutes", "granted_at"):
        found[assignment].append(terms)
    return found


@lru_cache(maxsize=32)
def _parts(outline: Outline) -> dict[int, list[Part]]:
    return {each.id: list(map(part_of, outline.items_of(each))) for each in outline.assignments.values()}


class _Closings(NamedTuple):
    now: bool
    ever: bool
