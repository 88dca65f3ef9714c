"""Giving students more time."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from courses.marks.deadline_changes import follow_deadlines, open_holdouts
from courses.marks.record import on_record
from courses.models import Assignment, Course, Extension, Member, Sitting, User, Work
from courses.models.gradebook import Change
from courses.policy.course_state import CourseState
from courses.policy.deadlines import closing_time
from courses.policy.student_state import StudentState
from courses.policy.times import when


def grant_extensions(
    members: QuerySet[Member],
    assignment: Assignment,
    due: datetime | None,
    by: User | None,
    reason: str = "",
    *,
    minutes: int | None = None,
    resit: str = "",
) -> list[Extension]:
    """Each replaces what its student had, so one that gives nothing is a withdrawal.

    A holdout that was open stays so for the submission it scored, and new work is locked afresh. An
    extension of homework to a time already past only changes what lateness cost.
    """
    course = Course.objects.get(pk=assignment.course_id)
    closes = closing_time(due)
    is_past = assignment.kind == "homework" and closes is not None and closes <= timezone.now()
    terms = [
        due and f"Extended to {when(due, course)}",
        minutes and f"{minutes} minutes allowed",
        resit and "May sit the exam again",
    ]
    what = ". ".join(term for term in terms if term) or "Extension withdrawn"
    with on_record(course, members, assignment, what, by, reason, about_time=True) as before:
        granted = [
            Extension(
                member=state.member,
                assignment=assignment,
                due=due,
                window_from=_window_from(state, assignment, due) if is_past else None,
                minutes=minutes,
                resit=resit,
                reason=reason,
                granted_by=by,
                after_opening=not is_past and _has_seen_results(state, assignment),
            )
            for state in before
        ]
        Extension.objects.bulk_create(granted)
        if due and not is_past:
            models = Work.objects.filter(item__assignment=assignment, exercise__data__isnull=False)
            models.filter(member__in=members).update(closed_at=None)
        follow_deadlines(course, members, before, {assignment.pk})
    return granted


def set_extra_time(course: Course, members: QuerySet[Member], percent: int, by: User | None) -> None:
    """For every exam, one that they are sitting now too."""
    what = f"Extra time in exams set to {percent}%"
    with on_record(course, members, None, what, by, about_time=True) as before:
        out = _exams_with_marks_out(course)
        members.update(extra_time=percent)
        # Extra time can reopen an exam that has just closed, which must not take the class's marks back.
        reopened = Sitting.objects.filter(assignment__in=out - _exams_with_marks_out(course))
        reopened.exclude(handed_in_at=None).update(released=True)
        follow_deadlines(course, members, before, ())
        Change.objects.bulk_create(
            Change(member=state.member, what=what, about_time=True, made_by=by) for state in before
        )


def _exams_with_marks_out(course: Course) -> set[int]:
    term = CourseState(course)
    return {exam.pk for exam in term.outline.exams if term.gives_out_marks(exam)}


def _window_from(state: StudentState, assignment: Assignment, due: datetime | None) -> datetime | None:
    had = state.deadline(assignment)
    return due and had.due and min(due, had.window_from or had.due)


def _has_seen_results(state: StudentState, assignment: Assignment) -> bool:
    if assignment.kind == "exam":
        return state.exam_marks_are_released(assignment)
    items = state.outline.items_of(assignment)
    rows = {item.exercise.data_id for item in items}
    return any(item.exercise.data_id in rows for item in open_holdouts(state)) or any(
        (work := state.works.get(item.pk)) and work.closed_at for item in items
    )
