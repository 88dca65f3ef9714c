"""What is the same for everyone in a course at one moment, worked out once however many students ask."""

from collections import defaultdict
from datetime import datetime
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from courses.models import Assignment, Course, Extension, Item, Sitting
from courses.models.competitions import Contest
from courses.models.exams import ReplacedSitting
from courses.policy.deadlines import MOST_EXTRA_TIME, Allowances, effective_deadline
from courses.policy.outline import Outline, outline_of
from courses.policy.phases import is_closed, is_revealed
from courses.spec.course import Exam, in_zone

# An item's id and points and, if it has a holdout, the item. A gradebook reads these 200,000 times.
Part = tuple[int, float, Item | None]


def part_of(item: Item) -> Part:
    return item.id, item.exercise.points, item if item.exercise.data_id else None


class CourseState:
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
        return self._is_due(assignment) and (
            self._is_long_over(assignment) or self.now >= self.closes_for_all(assignment)
        )

    def has_ever_closed_for_all(self, assignment: Assignment) -> bool:
        """Even if it has since been reopened for someone."""
        return self.has_closed_for_all(assignment) or (
            self._is_due(assignment) and self._closings_of(assignment).reopened
        )

    def gives_out_marks(self, exam: Assignment) -> bool:
        """Whether whoever has handed it in gets their mark, with nothing for staff to do."""
        shown = exam.rules.show_answers
        if exam.due is None:
            return not isinstance(shown, datetime) or self.now >= in_zone(shown, self.course.zone)
        return shown == "when_done" or self.has_ever_closed_for_all(exam)

    def closes_for_all(self, assignment: Assignment) -> datetime:
        """Of one with a due time. Whoever has handed in an exam, and may not sit again, is not waited for."""
        return self._closings_of(assignment).last

    def _is_due(self, assignment: Assignment) -> bool:
        return assignment.due is not None and self.now >= assignment.due

    def _is_long_over(self, exam: Assignment) -> bool:
        """Past all that anyone can have been given, which spares a page from reading every extension."""
        if not isinstance(exam.rules, Exam):
            return False
        due, minutes = self._most_given.get(exam.id, (None, None))
        most = Allowances(due, 0, MOST_EXTRA_TIME, max(minutes or 0, exam.rules.minutes))
        return self.has_closed(exam, most)

    @cached_property
    def _most_given(self) -> dict[int, list[Any]]:
        given = Extension.objects.filter(assignment__in=self.outline.exams).values_list("assignment")
        return {exam: most for exam, *most in given.annotate(Max("due"), Max("minutes"))}

    def _closings_of(self, assignment: Assignment) -> "_Closings":
        if assignment.id not in self._closings:
            self._closings[assignment.id] = self._replay(assignment)
        return self._closings[assignment.id]

    def _replay(self, assignment: Assignment) -> "_Closings":
        is_exam = assignment.kind == "exam"
        extra_times = self._extra_times if is_exam else {}

        @cache
        def closes(extra_time: int, due: datetime | None = None, minutes: int | None = None) -> Any:
            given = Allowances(due, self.outline.spec.late_days, extra_time, minutes)
            return effective_deadline(assignment, given).closes

        def sooner(closing: datetime, member: int, granted: datetime | None = None, resit: str = "") -> Any:
            """`closing`, or when they handed in the last sitting that these terms allow."""
            sittings = self._sittings_with_more_time[assignment.id, member] if is_exam else []
            begun = sum(started < granted for started, _ in sittings) if granted else 0
            last = begun if resit else max(0, begun - 1)
            return min(closing, sittings[last][1] or closing) if last < len(sittings) else closing

        reopened = False
        closings = {0: closes(0)} | {key: sooner(closes(extra), key) for key, extra in extra_times.items()}
        extensions = self._exam_extensions if is_exam else _extensions_to([assignment.id])
        for member, due, minutes, granted, resit in extensions[assignment.id]:
            reopened = reopened or all(granted >= closing for closing in closings.values())
            closing = closes(extra_times.get(member, 0), due, minutes)
            closings[member] = sooner(closing, member, granted, resit)
        return _Closings(max(closings.values()), reopened)

    @cached_property
    def _exam_extensions(self) -> dict[int, list[Any]]:
        """All at once, as a total asks about every exam."""
        return _extensions_to([exam.id for exam in self.outline.exams])

    @cached_property
    def _extra_times(self) -> dict[int, int]:
        members = self.course.members.filter(dropped=False, extra_time__gt=0)
        return dict(members.values_list("pk", "extra_time"))

    @cached_property
    def _sittings_with_more_time(self) -> dict[tuple[int, int], list[Any]]:
        """By exam and member, in order: when each began and was handed in."""
        members = self.course.members.filter(Q(extra_time__gt=0) | Q(extensions__assignment__kind="exam"))
        fields = ("assignment", "member", "started_at", "handed_in_at")
        current = Sitting.objects.filter(member__in=members).values_list(*fields)
        replaced = ReplacedSitting.objects.filter(member__in=members).values_list(*fields)
        found = defaultdict(list)
        for exam, member, *times in current.union(replaced).order_by("started_at"):
            found[exam, member].append(times)
        return found


def _extensions_to(assignments: list[int]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    rows = Extension.objects.filter(assignment__in=assignments, member__dropped=False).order_by("pk")
    closes_by = Coalesce("window_from", "due")
    fields = ("assignment", "member", closes_by, "minutes", "granted_at", "resit")
    for assignment, *terms in rows.values_list(*fields):
        found[assignment].append(terms)
    return found


@lru_cache(maxsize=32)
def _parts(outline: Outline) -> dict[int, list[Part]]:
    return {each.id: list(map(part_of, outline.items_of(each))) for each in outline.assignments.values()}


class _Closings(NamedTuple):
    last: datetime
    # It had closed for everyone before someone was given more time.
    reopened: bool
