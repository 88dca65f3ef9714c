"""What is the same for everyone in a course at one moment, worked out once however many students ask."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from courses.models import Assignment, Course, Extension, Sitting
from courses.models.competitions import Contest
from courses.models.exams import ExamRelease
from courses.policy.deadlines import NOTHING_GIVEN, Allowances, Deadline
from courses.policy.kinds import kind_of
from courses.policy.outline import outline_of
from courses.spec.course import in_zone


class Phase(NamedTuple):
    """A competition is open, then closed while its last entries are graded, then revealed for good."""

    closed_at: datetime | None = None
    revealed_at: datetime | None = None


_OPEN = Phase()


class CourseState:
    def __init__(self, course: Course, now: datetime | None = None) -> None:
        self.course, self.outline = course, outline_of(course)
        self.now = now or timezone.now()
        self._deadlines: dict[tuple[int, Allowances], Deadline] = {}
        self._closings: dict[int, datetime] = {}

    @cached_property
    def has_ended(self) -> bool:
        ends = self.outline.spec.grading.ends
        return ends is not None and self.now.astimezone(self.course.zone).date() > ends

    def deadline(self, assignment: Assignment, given: Allowances = NOTHING_GIVEN) -> Deadline:
        """Return the deadline of a student with these allowances. Pages, marks and locks all use this."""
        if (deadline := self._deadlines.get(key := (assignment.id, given))) is None:
            deadline = kind_of(assignment).deadline(given)
            if closed_at := self.phase(assignment).closed_at:
                deadline = replace(deadline, due=closed_at, is_final=True)
            self._deadlines[key] = deadline
        return deadline

    def has_closed(self, assignment: Assignment) -> bool:
        """Return whether it has closed for a student with no allowances."""
        return self.deadline(assignment).has_closed(self.now)

    def has_closed_for_all(self, assignment: Assignment) -> bool:
        if not self.has_closed(assignment):
            return False
        return self.deadline(assignment).is_final or self.now >= self.closes_for_all(assignment)

    def closes_for_all(self, assignment: Assignment) -> datetime:
        """Return when the last student's time runs out. The assignment must have a due time."""
        if assignment.id not in self._closings:
            self._closings[assignment.id] = kind_of(assignment).closes_for_all(self)
        return self._closings[assignment.id]

    def keys_are_released(self, assignment: Assignment) -> bool:
        """Return whether a student who has finished may see the keys.

        Unlike a mark's release this is not stored, because a later sitting or extension hides them again.
        """
        match assignment.rules.show_answers:
            case "after_due":
                # Until the last extension ends, a key could be passed to someone who can use it.
                return kind_of(assignment).is_self_paced or self.has_closed_for_all(assignment)
            case datetime() as moment:
                can_be_sat = kind_of(assignment).has_sittings and not self.has_closed_for_all(assignment)
                return self.now >= in_zone(moment, self.course.zone) and not can_be_sat
            case choice:
                return choice == "when_done"

    def phase(self, assignment: Assignment) -> Phase:
        return self._phases.get(assignment.id, _OPEN) if assignment.id in self.outline.contests else _OPEN

    def is_revealed(self, competition: Assignment) -> bool:
        return self.phase(competition).revealed_at is not None

    @cached_property
    def _phases(self) -> dict[int, Phase]:
        assignments = {item.pk: key for key, item in self.outline.contests.items()}
        rows = Contest.objects.filter(pk__in=list(assignments)).values_list("pk", *Phase._fields)
        return {assignments[item]: Phase(*times) for item, *times in rows}

    @cached_property
    def exam_releases(self) -> dict[int, datetime]:
        """When each exam's marks went out to the class."""
        releases = ExamRelease.objects.filter(exam__in=self.outline.exams)
        return dict(releases.values_list("exam", "released_at"))

    @cached_property
    def exam_allowances(self) -> dict[int, set[Allowances]]:
        """For each exam, the allowances of those who have been given more time and can still use it."""
        exams = [exam.pk for exam in self.outline.exams]
        members = self.course.members.filter(Q(extra_time__gt=0) | Q(extensions__assignment__in=exams))
        extra_times = dict(members.filter(dropped=False).values_list("pk", "extra_time"))
        if not extra_times:
            return {}
        given = Extension.objects.filter(assignment__in=exams).in_force().defer("reason")
        extensions = {(each.assignment_id, each.member_id): each for each in given}
        handed_in = Sitting.objects.filter(member__in=list(extra_times)).exclude(handed_in_at=None)
        begun = {(exam, member): at for exam, member, at in handed_in.values_list(*_SITTING)}
        found = defaultdict(set)
        for member, extra_time in extra_times.items():
            for exam in exams:
                extension, started_at = extensions.get((exam, member)), begun.get((exam, member))
                if not started_at or (extension and extension.allows_resit_after(started_at)):
                    due, minutes = (extension.due, extension.minutes) if extension else (None, None)
                    found[exam].add(Allowances(due, 0, extra_time, minutes))
        return found


_SITTING = ("assignment", "member", "started_at")
