"""Where one student is in a course at one moment: what is open, what is locked, what is earned."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from courses.models import Assignment, Extension, Item, Member, Override, Sitting, Work
from courses.policy.course_state import CourseState
from courses.policy.deadlines import Allowances, Deadline
from courses.policy.groups import spent_elsewhere
from courses.policy.kinds import kind_of
from courses.policy.outline import Part, part_of
from courses.policy.student_rows import QueriedRows, StudentRows
from grader.results import SLACK, rounded


@dataclass(slots=True)
class Points:
    """A mark on an item or an assignment."""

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
        self,
        member: Member,
        now: datetime | None = None,
        *,
        course_state: CourseState | None = None,
        rows: StudentRows | None = None,
    ) -> None:
        self.member, self.rows = member, rows or QueriedRows(member)
        self.course_state = course_state = course_state or CourseState(member.course, now)
        self.course, self.outline, self.now = course_state.course, course_state.outline, course_state.now

    @property
    def works(self) -> dict[int | None, Work]:
        return self.rows.works

    @property
    def sittings(self) -> dict[int, Sitting]:
        return self.rows.sittings

    @property
    def extensions(self) -> dict[int, Extension]:
        return self.rows.extensions

    @property
    def overrides(self) -> dict[int, Override]:
        return self.rows.overrides

    @cached_property
    def late_days_spent(self) -> Counter[int]:
        """The late days spent on each assignment. Its exercises share them."""
        spent: Counter[int] = Counter()
        for work in self.works.values() if self.outline.spec.late_days else ():
            if work.late_days and (item := self.outline.items.get(work.item_id or 0)):
                spent[item.assignment_id] = max(spent[item.assignment_id], work.late_days)
        return spent

    def deadline(self, assignment: Assignment, spent: Counter[int] | None = None) -> Deadline:
        """Return the student's own deadline or, given `spent`, what it would be with those late days gone."""
        key, extension = assignment.id, self.rows.extensions.get(assignment.id)
        group = self.rows.groups.get(key) if key in self.outline.grouped else None
        if spent is None and not (extension or group) and key not in self.late_days_spent:
            return self.course_state.deadline(assignment, self._usual_allowances)
        gone = spent_elsewhere(self.late_days_spent if spent is None else spent, key)
        due, minutes, start = (
            (extension.due, extension.minutes, extension.window_from) if extension else 3 * (None,)
        )
        if group:
            due, start, gone = group.due, group.window_from, group.spent_elsewhere if spent is None else gone
        left = max(0, self.outline.spec.late_days - gone)
        return self.course_state.deadline(
            assignment, Allowances(due, left, self.member.extra_time, minutes, start)
        )

    @cached_property
    def _usual_allowances(self) -> Allowances:
        """Those for an assignment with no extension, on which they have spent no late day."""
        left = max(0, self.outline.spec.late_days - self.late_days_spent.total())
        return Allowances(None, left, self.member.extra_time)

    def has_access(self, assignment: Assignment | None = None) -> bool:
        """Return whether they may use the course or, as a guest, this one assignment of it."""
        member = self.member
        return not member.dropped or bool(member.guest and assignment and kind_of(assignment).admits_guests)

    def can_see(self, assignment: Assignment) -> bool:
        return self.member.is_staff or assignment.opens is None or self.now >= assignment.opens

    def has_closed(self, assignment: Assignment) -> bool:
        # Allowances only move a deadline later, so until the usual one passes there are none to look up.
        return self.course_state.has_closed(assignment) and self.deadline(assignment).has_closed(self.now)

    def may_earn(self, item: Item, work: Work | None) -> bool:
        """Return whether credit is still possible, now or later, if an attempt is left."""
        return not (work and work.closed_at) and not self.has_closed(item.assignment)

    def attempts_left(self, item: Item, work: Work | None) -> int | None:
        limit = kind_of(item.assignment).attempt_limit(item, work)
        return limit and max(0, limit - (work.used if work else 0))

    def holdout_is_open(self, item: Item, work: Work) -> bool:
        return self.outline.kinds[item.assignment_id].holdout_is_open(self.course_state, work)

    def still_earning_on_rows_of(self, item: Item) -> list[Item]:
        """Return the items on the same rows, this one too, that keep its holdout locked."""
        return [
            each for each in self.outline.sharing_rows(item) if self.may_earn(each, self.works.get(each.id))
        ]

    def holdout_waits_for(self, item: Item) -> list[Item]:
        """Return the items on the same rows that stop the student from opening the holdout themselves."""

        def holds(other: Item) -> bool:
            if kind_of(other.assignment).has_teams or not self.can_see(other.assignment):
                return True
            has_due_time = self.deadline(other.assignment).due is not None
            return has_due_time and self.attempts_left(other, self.works.get(other.pk)) != 0

        return list(filter(holds, self.still_earning_on_rows_of(item)))

    def may_see_paper(self, exam: Assignment) -> bool:
        """Return whether they may see each answer's own mark and feedback, which tell its key."""
        return self.exam_mark_is_released(exam) and self.keys_are_released(exam)

    def keys_are_released(self, assignment: Assignment) -> bool:
        return self.course_state.keys_are_released(assignment)

    def may_sit_again(self, exam: Assignment) -> bool:
        sitting, leave = self.sittings.get(exam.id), self.extensions.get(exam.id)
        if not (sitting and sitting.handed_in_at and leave):
            return False
        return Extension.allows_resit_after(leave, sitting.started_at) and not self.has_closed(exam)

    def exam_mark_is_released(self, exam: Assignment) -> bool:
        sitting = self.sittings.get(exam.id)
        return bool(sitting and sitting.marks_released_at and self._has_mark(exam, sitting))

    def _has_mark(self, exam: Assignment, sitting: Sitting) -> bool:
        """Return whether the paper is handed in, with its code graded or its mark set by staff."""
        if not sitting.handed_in_at:
            return False
        works = (self.rows.works.get(item) for item in self.outline.code_in_exams.get(exam.id, ()))
        if not any(work and work.pending for work in works):
            return True
        return (override := self.rows.overrides.get(exam.id)) is not None and override.points is not None

    def is_held(self, assignment: Assignment) -> bool:
        """Return whether it is an exam that they have begun, and whose mark they may not see yet."""
        if not (sitting := self._sitting_of(assignment)):
            return False
        if self._has_mark(assignment, sitting):
            return not sitting.marks_released_at
        return sitting.earlier_mark is None

    def points(self, item: Item) -> Points:
        return self._add_up([part_of(item)], item.exercise.points)[0]

    def student_mark(self, assignment: Assignment) -> Points:
        """Return the mark that the student sees, and that goes into totals and exports."""
        points = self.staff_mark(assignment)
        if self.is_held(assignment) and not (points.override and points.override.excused):
            return Points(points.out_of, held=True)
        return points

    def staff_mark(self, assignment: Assignment) -> Points:
        """Return the mark that staff see, which includes an exam's before it is released."""
        key, out_of = assignment.id, assignment.points
        if (override := self.rows.overrides.get(key)) and override.excused:
            return Points(out_of, override=override)
        if override and override.points is not None:
            in_place_of_work = None if kind_of(assignment).is_external else override
            return Points(out_of, rounded(override.points), counted=out_of, override=in_place_of_work)
        works, parts, scale = self.rows.works, self.outline.parts[key], 1.0
        if sitting := self._sitting_of(assignment):
            if sitting.earlier_mark is not None and not self._has_mark(assignment, sitting):
                return Points(out_of, sitting.earlier_mark, counted=out_of)
            # A question added to the exam or taken from it since must not cost them anything.
            paper = sum(worth for item, worth, _ in parts if item in works)
            if not (sitting.handed_in_at and paper):
                return Points(out_of)
            scale = out_of / paper
        points, waiting = self._add_up(parts, out_of, scale)
        if points.counted + waiting < out_of - SLACK and self._counts_in_full(assignment):
            points.missing = not (waiting or any(works[item].used for item, _, _ in parts if item in works))
            points.counted, points.earned = out_of - waiting, points.earned or 0
        elif points.counted > out_of - SLACK:
            points.counted = out_of
        if points.earned:
            points.earned = rounded(points.earned)
        return points

    def _sitting_of(self, assignment: Assignment) -> Sitting | None:
        # An assignment that has stopped being an exam still has its old sittings.
        kind = self.outline.kinds.get(assignment.id) or kind_of(assignment)
        return self.rows.sittings.get(assignment.id) if kind.has_sittings else None

    def _add_up(self, parts: Iterable[Part], out_of: float, scale: float = 1) -> tuple[Points, float]:
        """Return the points earned, and the points not yet marked."""
        works, earned, provisional, unfinished = self.rows.works, None, False, False
        counted = waiting = lost = 0.0
        for key, worth, with_holdout in parts:
            if (work := works.get(key)) is None:
                continue
            if work.pending or work.unmarked:
                unfinished = True
                waiting += worth if work.provisional is None else worth * work.unmarked_share
            if (share := work.provisional) is None:
                continue
            if with_holdout and work.final_id and not self.holdout_is_open(with_holdout, work):
                provisional = True
            else:
                share = work.share or 0
            earned = (earned or 0) + share * worth * scale
            counted += worth - worth * work.unmarked_share
            if 0 < work.factor < 1:
                lost += share * worth * (1 / work.factor - 1)
        return Points(out_of, earned, provisional, counted * scale, unfinished, lost), waiting * scale

    def _counts_in_full(self, assignment: Assignment) -> bool:
        """Return whether what was not done now counts as zero."""
        if assignment.due is None and self.course_state.has_ended and self.can_see(assignment):
            return not kind_of(assignment).is_external
        return self.has_closed(assignment)
