"""When an exam's marks and keys go out, as its staff see it, and giving the marks out sooner."""

from datetime import datetime
from typing import Any

from courses.marks.record import on_record
from courses.models import Assignment, Sitting, Work
from courses.policy.cohort import students_of
from courses.policy.deadlines import closing_time
from courses.policy.student_state import StudentState
from courses.policy.times import when
from courses.spec.course import in_zone

MOST_NAMED = 20
AT_HAND_IN = "Each student gets them on handing in."


def release_marks(staff: StudentState, exam: Assignment) -> int:
    """The totals of those who have handed in by now. Returns how many there were."""
    members = list(_held(staff, exam).values_list("member", flat=True))
    students = students_of(staff.course).filter(pk__in=members)
    with on_record(staff.course, students, exam, "Mark released", staff.member.user, about_time=True):
        return _held(staff, exam).filter(member__in=members).update(released=True)


def overview(staff: StudentState, exam: Assignment) -> dict[str, Any]:
    students = students_of(staff.course)
    handed_in = _handed_in(staff, exam)
    awaited = students.exclude(pk__in=handed_in.values("member"))
    return {
        "state": _state(staff, exam),
        "students": students.count(),
        "handed_in": handed_in.count(),
        "awaited": awaited.select_related("user").order_by("user__name", "pk")[:MOST_NAMED],
        "more": max(0, awaited.count() - MOST_NAMED),
        "marks": _marks(staff, exam),
        "keys": _keys(staff, exam),
        "released": handed_in.filter(released=True).count(),
        "held": _held(staff, exam).count(),
        "unmarked": Work.objects.filter(item__assignment=exam, unmarked=True, member__in=students).count(),
    }


def _handed_in(staff: StudentState, exam: Assignment) -> Any:
    sittings = Sitting.objects.filter(assignment=exam, member__in=students_of(staff.course))
    return sittings.exclude(handed_in_at=None)


def _held(staff: StudentState, exam: Assignment) -> Any:
    held = _handed_in(staff, exam).filter(released=False)
    return held.none() if staff.course_state.gives_out_marks(exam) else held


def _state(staff: StudentState, exam: Assignment) -> str:
    if exam.opens and staff.now < exam.opens:
        return f"Opens {when(exam.opens, staff.course)}"
    if exam.due is None:
        return "Open, with no due time"
    if staff.has_closed_for_all(exam):
        return "Closed for everyone"
    return "Open only to those with more time" if staff.has_closed(exam) else "Open"


def _marks(staff: StudentState, exam: Assignment) -> str:
    if staff.course_state.gives_out_marks(exam):
        return "They are out." if staff.has_closed_for_all(exam) else AT_HAND_IN
    if exam.due is None:
        assert isinstance(exam.rules.show_answers, datetime)
        return f"They go out {when(exam.rules.show_answers, staff.course)}."
    return _at_closing(staff, exam)


def _keys(staff: StudentState, exam: Assignment) -> str:
    shown = exam.rules.show_answers
    if shown == "never":
        return "They are never shown."
    if staff.keys_are_released(exam):
        return "They are out." if staff.has_closed_for_all(exam) else AT_HAND_IN
    if exam.due is None:
        return "They are held while anyone can sit the exam: give it a due time."
    if isinstance(shown, datetime) and in_zone(shown, staff.course.zone) > staff.course_state.closes_for_all(
        exam
    ):
        return f"They go out {when(shown, staff.course)}."
    return _at_closing(staff, exam)


def _at_closing(staff: StudentState, exam: Assignment) -> str:
    last = staff.course_state.closes_for_all(exam)
    sooner = ", or sooner if those with more time hand in early" * (last != closing_time(exam.due))
    return f"They go out when nobody can sit the exam: {when(last, staff.course)}{sooner}."
