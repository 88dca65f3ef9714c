"""Where one student stands in a course at one moment: what is open, what is locked, what is earned."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from courses.models import Assignment, Extension, Item, Member, Override, Sitting, Work
from courses.policy.course_state import CourseState, Part, part_of
from courses.policy.deadlines import NOTHING_GIVEN, Allowances, Deadline, effective_deadline
from courses.policy.phases import common_deadline
from courses.spec.course import in_zone
from grader.results import SLACK, rounded


@dataclass(slots=True)
class Points:
    """What a student may know of their marks on an item or an assignment."""

    out_of: float
    earned: float | None = None
    # A locked holdout will replace some of it.
    provisional: bool = False
    # How much of `out_of` counts so far: what has a mark, and what can no longer get one.
    counted: float = 0
    # Some of it is still to be graded, or marked by hand.
    waiting: bool = False
    # What late penalties took.
    lost: float = 0
    # It closed with nothing handed in.
    missing: bool = False
    # An exam whose mark is not released.
    held: bool = False
    override: Override | None = None

    @property
    def is_partial(self) -> bool:
        return 0 < self.counted < self.out_of


class StudentState:
    def __init__(
        self, member: Member, now: datetime | None = None, *, course_state: CourseState | None = None
    ) -> None:
        self.member = member
        self.course_state = course_state = course_state or CourseState(member.course, now)
        self.course, self.outline, self.now = course_state.course, course_state.outline, course_state.now

    @cached_property
    def works(self) -> dict[int | None, Work]:
        return {work.item_id: work for work in self.member.works.filter(item__isnull=False).defer("draft")}

    @cached_property
    def sittings(self) -> dict[int, Sitting]:
        return {sitting.assignment_id: sitting for sitting in self.member.sittings.all()}

    @cached_property
    def extensions(self) -> dict[int, Extension]:
        return {extension.assignment_id: extension for extension in self.member.extensions.order_by("pk")}

    @cached_property
    def overrides(self) -> dict[int, Override]:
        return {override.assignment_id: override for override in self.member.overrides.order_by("pk")}

    @cached_property
    def late_days_spent(self) -> Counter[int]:
        """By assignment. Its exercises share their late days."""
        spent: Counter[int] = Counter()
        for work in self.works.values() if self.outline.spec.late_days else ():
            if work.late_days and (item := self.outline.items.get(work.item_id or 0)):
                spent[item.assignment_id] = max(spent[item.assignment_id], work.late_days)
        return spent

    def deadline(self, assignment: Assignment) -> Deadline:
        if assignment.kind == "competition":
            return common_deadline(assignment)
        return effective_deadline(assignment, self._allowances(assignment))

    def _allowances(self, assignment: Assignment) -> Allowances:
        left = self.outline.spec.late_days
        if spent := self.late_days_spent:
            left = max(0, left - sum(spent.values()) + spent.get(assignment.id, 0))
        if given := self.extensions.get(assignment.id):
            return Allowances(given.due, left, self.member.extra_time, given.minutes, given.window_from)
        return Allowances(None, left, self.member.extra_time)

    def can_see(self, assignment: Assignment) -> bool:
        return self.member.is_staff or assignment.opens is None or self.now >= assignment.opens

    def has_closed(self, assignment: Assignment) -> bool:
        if assignment.kind == "competition":
            return self.course_state.has_closed(assignment, NOTHING_GIVEN)
        # Allowances only move a deadline later, so before the due time there are none to look up.
        if assignment.due is None or self.now < assignment.due:
            return False
        return self.course_state.has_closed(assignment, self._allowances(assignment))

    def may_earn(self, item: Item, work: Work | None) -> bool:
        """Whether credit is still possible, now or later, if an attempt is left."""
        return not (work and work.closed_at) and not self.has_closed(item.assignment)

    def attempts_left(self, item: Item, work: Work | None) -> int | None:
        limit = getattr(item.assignment.rules, "attempts", None)
        if not item.exercise.is_code:
            limit = getattr(item.assignment.rules, "question_attempts", None) or limit
        return limit and max(0, limit - (work.used if work else 0))

    def holdout_is_open(self, item: Item, work: Work) -> bool:
        if item.assignment.kind == "competition":
            return self.course_state.is_revealed(item)
        # While a submission waits the final one can still change, and only one holdout is ever shown.
        if work.pending or self.may_earn(item, work):
            return False
        for other in self.outline.sharing_rows(item):
            if other.id != item.id and self.may_earn(other, self.works.get(other.id)):
                return False
        return True

    def holdout_waits_for(self, item: Item) -> list[Item]:
        """The items on the same rows that stop the student from opening the holdout themselves."""

        def holds(other: Item) -> bool:
            work = self.works.get(other.pk)
            if not self.may_earn(other, work):
                return False
            if other.assignment.kind == "competition" or not self.can_see(other.assignment):
                return True
            return self.deadline(other.assignment).due is not None and self.attempts_left(other, work) != 0

        return list(filter(holds, self.outline.sharing_rows(item)))

    def has_closed_for_all(self, assignment: Assignment) -> bool:
        if assignment.kind == "competition":
            return self.has_closed(assignment)
        return self.course_state.has_closed_for_all(assignment)

    def keys_are_released(self, assignment: Assignment) -> bool:
        """Whether a student who has finished may see the keys."""
        match assignment.rules.show_answers:
            case "after_due":
                # Until the last extension ends, a key could be passed to someone who can use it.
                return assignment.due is None or self.has_closed_for_all(assignment)
            case datetime() as moment:
                can_be_sat = assignment.kind == "exam" and not self.has_closed_for_all(assignment)
                return self.now >= in_zone(moment, self.course.zone) and not can_be_sat
            case choice:
                return choice == "when_done"

    def exam_marks_are_released(self, exam: Assignment) -> bool:
        """Marks tell which answers were right, so they wait until everyone has sat or staff release them.

        Once out they stay out, or one student's later sitting would empty the whole class's gradebook.
        """
        sitting = self.sittings.get(exam.id)
        if not (sitting and sitting.handed_in_at):
            return False
        return sitting.released or self.course_state.gives_out_marks(exam)

    def is_held(self, assignment: Assignment) -> bool:
        """Whether it is an exam that they have begun, and whose mark they may not see yet."""
        sitting = self.sittings.get(assignment.id)
        if not sitting or (sitting.earlier_mark is not None and not sitting.handed_in_at):
            return False
        return not self.exam_marks_are_released(assignment)

    def points(self, item: Item) -> Points:
        return self._add_up([part_of(item)], item.exercise.points)[0]

    def student_mark(self, assignment: Assignment) -> Points:
        """The mark that the student sees, and that goes into totals and exports."""
        points = self.staff_mark(assignment)
        if assignment.kind == "exam" and self.is_held(assignment):
            return points if points.override and points.override.excused else Points(points.out_of, held=True)
        return points

    def staff_mark(self, assignment: Assignment) -> Points:
        """The mark that staff see: as `total`, but an exam's too before it is released."""
        key, out_of = assignment.id, assignment.points
        if (override := self.overrides.get(key)) and override.excused:
            return Points(out_of, override=override)
        if override and override.points is not None:
            return Points(out_of, rounded(override.points), counted=out_of, override=override)
        parts, scale = self.course_state.parts[key], 1.0
        if assignment.kind == "exam" and (sitting := self.sittings.get(key)):
            if sitting.earlier_mark is not None and not sitting.handed_in_at:
                return Points(out_of, sitting.earlier_mark, counted=out_of)
            # A question added to the exam or taken from it since must not cost them anything.
            paper = sum(worth for item, worth, _ in parts if item in self.works)
            if not (sitting.handed_in_at and paper):
                return Points(out_of)
            scale = out_of / paper
        points, waiting = self._add_up(parts, out_of, scale)
        if points.counted + waiting < out_of - SLACK and self._has_lapsed(assignment):
            points.missing = not (waiting or any(self.works[i].used for i, _, _ in parts if i in self.works))
            points.counted, points.earned = out_of - waiting, points.earned or 0
        elif points.counted > out_of - SLACK:
            points.counted = out_of
        if points.earned:
            points.earned = rounded(points.earned)
        return points

    def _add_up(self, parts: Iterable[Part], out_of: float, scale: float = 1) -> tuple[Points, float]:
        """With them, the points that still wait for a mark."""
        works, earned, counted, waiting, provisional, unfinished = self.works, None, 0.0, 0.0, False, False
        lost = 0.0
        for key, worth, with_holdout in parts:
            if (work := works.get(key)) is None:
                continue
            if work.pending or work.unmarked:
                unfinished = True
                waiting += worth if work.provisional is None else 0
            if (share := work.provisional) is None:
                continue
            if with_holdout and not self.holdout_is_open(with_holdout, work):
                provisional = True
            else:
                share = work.share or 0
            earned = (earned or 0) + share * worth * scale
            counted += worth
            if 0 < work.factor < 1:
                lost += share * worth * (1 / work.factor - 1)
        return Points(out_of, earned, provisional, counted * scale, unfinished, lost), waiting * scale

    def _has_lapsed(self, assignment: Assignment) -> bool:
        if assignment.due is None and self.course_state.has_ended and self.can_see(assignment):
            return True
        return self.has_closed(assignment)
