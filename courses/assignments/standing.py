"""Where one student stands in a course at one moment: what is open, what is locked, what is earned."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Max
from django.utils import timezone

from courses.assignments.deadlines import Allowances, Deadline, effective_deadline
from courses.competitions.phases import common_deadline, is_closed, is_revealed
from courses.files.schema import in_zone
from courses.models import Assignment, Item, Member, Override, Sitting, Work
from courses.outline import outline_of


@dataclass(frozen=True)
class Points:
    """What a student may know of their marks on an item or an assignment."""

    out_of: float
    earned: float | None = None
    # A locked holdout will replace some of it.
    provisional: bool = False
    override: Override | None = None


class Standing:
    def __init__(self, member: Member, now: datetime | None = None) -> None:
        self.member = member
        self.course = member.course
        self.outline = outline_of(self.course)
        self.now = now or timezone.now()

    @cached_property
    def works(self) -> dict[int | None, Work]:
        return {work.item_id: work for work in self.member.works.filter(item__isnull=False).defer("draft")}

    @cached_property
    def sittings(self) -> dict[int, Sitting]:
        return {sitting.assignment_id: sitting for sitting in self.member.sittings.all()}

    @cached_property
    def extensions(self) -> dict[int, datetime]:
        return dict(self.member.extensions.order_by("pk").values_list("assignment", "due"))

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
        spent = self.late_days_spent
        left = max(0, self.outline.spec.late_days - spent.total() + spent[assignment.pk])
        given = Allowances(self.extensions.get(assignment.pk), left, self.member.extra_time)
        return effective_deadline(assignment, given)

    def can_see(self, assignment: Assignment) -> bool:
        return self.member.is_staff or assignment.opens is None or self.now >= assignment.opens

    def has_closed(self, assignment: Assignment) -> bool:
        if assignment.kind == "competition":
            return is_closed(assignment, self.now)
        # Allowances only move a deadline later, so before the due time there are none to look up.
        if assignment.due and self.now < assignment.due:
            return False
        return self.deadline(assignment).has_closed(self.now)

    def may_earn(self, item: Item, work: Work | None) -> bool:
        """Whether credit is still possible, now or later, if an attempt is left."""
        return not (work and work.closed_at) and not self.has_closed(item.assignment)

    def attempts_left(self, item: Item, work: Work | None) -> int | None:
        limit = getattr(item.assignment.rules, "attempts", None)
        return limit and max(0, limit - (work.used if work else 0))

    def holdout_is_open(self, item: Item, work: Work) -> bool:
        if item.assignment.kind == "competition":
            return is_revealed(item, self.now)
        # While a submission waits the final one can still change, and only one holdout is ever shown.
        if work.pending or self.may_earn(item, work):
            return False
        others = (other for other in self.outline.sharing_rows(item) if other.pk != item.pk)
        return not any(self.may_earn(other, self.works.get(other.pk)) for other in others)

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
        if not self.has_closed(assignment):
            return False
        latest = assignment.extensions.aggregate(due=Max("due"))["due"]
        extra_time = (
            self.course.members.aggregate(most=Max("extra_time"))["most"] if assignment.kind == "exam" else 0
        )
        most = Allowances(latest, self.outline.spec.late_days, extra_time)
        return effective_deadline(assignment, most).has_closed(self.now)

    def keys_are_released(self, assignment: Assignment) -> bool:
        """Whether a student who has finished may see the keys."""
        match assignment.rules.show_answers:
            case "after_due":
                # Until the last extension ends, a key could be passed to someone who can use it.
                return assignment.due is None or self.has_closed_for_all(assignment)
            case datetime() as moment:
                return self.now >= in_zone(moment, self.course.zone)
            case choice:
                return choice == "when_done"

    def exam_marks_are_released(self, exam: Assignment) -> bool:
        """Marks tell which answers were right, so they wait for the keys or until everyone has sat."""
        sitting = self.sittings.get(exam.pk)
        if not (sitting and sitting.handed_in_at):
            return False
        undated_without_keys = exam.due is None and exam.rules.show_answers == "never"
        return undated_without_keys or self.keys_are_released(exam) or self.has_closed_for_all(exam)

    def points(self, item: Item) -> Points:
        out_of, work = item.exercise.points, self.works.get(item.pk)
        if not work or work.provisional is None:
            return Points(out_of)
        if item.exercise.data_id and not self.holdout_is_open(item, work):
            return Points(out_of, work.provisional * out_of, provisional=True)
        return Points(out_of, (work.share or 0) * out_of)

    def total(self, assignment: Assignment) -> Points:
        override = self.overrides.get(assignment.pk)
        if override and (override.excused or override.points is not None):
            return Points(assignment.points, override.points, override=override)
        if assignment.kind == "exam" and not self.exam_marks_are_released(assignment):
            return Points(assignment.points)
        parts = [self.points(item) for item in self.outline.items_of(assignment)]
        earned = [part.earned for part in parts if part.earned is not None]
        return Points(
            assignment.points, sum(earned) if earned else None, any(part.provisional for part in parts)
        )
