"""When an exam's marks and keys go out, as its staff see it, and giving the marks out sooner."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from courses.exams import late_answers
from courses.marks.deadline_changes import changing_course
from courses.marks.releases import release_sittings
from courses.models import Assignment, Attempt, Member, Sitting, Work
from courses.models.exams import RoomExemption
from courses.models.gradebook import Change
from courses.policy.deadlines import closing_time
from courses.policy.kinds import exam_kind
from courses.policy.sections import visible_students
from courses.policy.student_state import StudentState
from courses.policy.times import when
from courses.spec.course import in_zone

MOST_NAMED = 20


def release_marks(staff: StudentState, exam: Assignment) -> list[Change]:
    """Give their totals to those who have handed in by now."""
    members = Member.objects.filter(pk__in=list(held(staff, exam).values_list("member", flat=True)))
    with changing_course(staff.course, members, exam, "Mark released", staff.member.user) as record:
        release_sittings(Sitting.objects.filter(assignment=exam, member__in=members), record.now)
    return record.changes


def overview(staff: StudentState, exam: Assignment) -> dict[str, Any]:
    students = visible_students(staff.member)
    handed_in = _handed_in(staff, exam)
    awaited = students.exclude(pk__in=handed_in.values("member"))
    size, count, waiting = students.count(), handed_in.count(), held(staff, exam).count()
    are_out = exam_kind(exam).gives_out_marks(staff.course_state)
    works = Work.objects.filter(item__assignment=exam, item__retired=False, member__in=students)
    declined = late_answers.unaccepted(exam, students, declined=True)
    return {
        "state": _state(staff, exam),
        "students": size,
        "handed_in": count,
        "awaited": awaited.select_related("user").order_by("user__name", "pk")[:MOST_NAMED],
        "more": max(0, size - count - MOST_NAMED),
        "marks": _marks(staff, exam),
        "keys": _keys(staff, exam),
        "released": 0 if are_out else count - waiting,
        "held": waiting,
        "late": late_answers.unaccepted(exam, students).values("work__member").distinct().count(),
        "declined": declined.values("work__member").distinct().count(),
        "unmarked": works.filter(unmarked=True).count(),
        "grading": works.filter(pending__gt=0).values("member").distinct().count(),
        "faults": Attempt.objects.filter(work__in=works, counts=True, verdict="platform_error").count(),
        "exempt": RoomExemption.objects.filter(exam=exam, member__in=students).count(),
    }


def _handed_in(staff: StudentState, exam: Assignment) -> QuerySet[Sitting]:
    sittings = Sitting.objects.filter(assignment=exam, member__in=visible_students(staff.member))
    return sittings.exclude(handed_in_at=None)


def held(staff: StudentState, exam: Assignment) -> QuerySet[Sitting]:
    return _handed_in(staff, exam).filter(marks_released_at=None)


def _state(staff: StudentState, exam: Assignment) -> str:
    if exam.opens and staff.now < exam.opens:
        return f"Opens {when(exam.opens, staff.course)}"
    if exam.due is None:
        return "Open, with no due time"
    if staff.course_state.has_closed_for_all(exam):
        return "Closed for everyone"
    return "Open only to those with more time" if staff.has_closed(exam) else "Open"


def _marks(staff: StudentState, exam: Assignment) -> str:
    if exam_kind(exam).gives_out_marks(staff.course_state):
        return _already_out(staff, exam)
    if exam.due is None:
        assert isinstance(exam.rules.show_answers, datetime)
        return f"They go out {when(exam.rules.show_answers, staff.course)}."
    return _at_closing(staff, exam)


def _keys(staff: StudentState, exam: Assignment) -> str:
    shown = exam.rules.show_answers
    if shown == "never":
        return "They are never shown."
    if staff.keys_are_released(exam):
        return _already_out(staff, exam)
    if exam.due is None:
        return "They are held while anyone can sit the exam: give it a due time."
    if isinstance(shown, datetime) and in_zone(shown, staff.course.zone) > staff.course_state.closes_for_all(
        exam
    ):
        return f"They go out {when(shown, staff.course)}."
    return _at_closing(staff, exam)


def _already_out(staff: StudentState, exam: Assignment) -> str:
    is_over = staff.course_state.has_closed_for_all(exam)
    return "They are out." if is_over else "Each student gets them on handing in."


def _at_closing(staff: StudentState, exam: Assignment) -> str:
    last = staff.course_state.closes_for_all(exam)
    sooner = ", or sooner if those with more time hand in early" * (last != closing_time(exam.due))
    return f"They go out when nobody can sit the exam: {when(last, staff.course)}{sooner}."
