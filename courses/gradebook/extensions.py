"""Giving students more time. A grant only adds: to shorten an extension, withdraw it first."""

from datetime import datetime

from django.db.models import QuerySet

from courses.marks.deadline_changes import changing_course, follow_deadlines
from courses.marks.record import Record
from courses.marks.summary import close_works
from courses.models import Assignment, Course, Extension, Member, User, Work
from courses.models.gradebook import Change
from courses.policy.cohort import states_of
from courses.policy.course_state import CourseState
from courses.policy.deadlines import closing_time
from courses.policy.kinds import kind_of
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
) -> list[Change]:
    """Give each student these terms, on top of any better ones that they have.

    A holdout that was open stays so for the submission it scored, and new work is locked afresh. An
    extension of homework to a time already past only changes what lateness cost.
    """
    course = assignment.course
    terms = [
        due and f"Extended to {when(due, course)}",
        minutes and f"{minutes} minute{'s' * (minutes != 1)} allowed",
        resit and "May sit the exam again",
    ]
    what = ". ".join(term for term in terms if term)
    with changing_course(course, members, assignment, what, by, reason) as record:
        granted = Extension(assignment=assignment, due=due, minutes=minutes, resit=resit)
        course_state = CourseState(record.course, record.now)
        items = course_state.outline.items_of(assignment)
        sharing = {other for item in items for other in course_state.outline.sharing_rows(item)}
        states = states_of(course_state, list(members.all()), sharing)
        Extension.objects.bulk_create([_merged(state, granted, record) for state in states])
        if due and not _only_forgives(assignment, due, record.now):
            models = Work.objects.filter(item__assignment=assignment, exercise__data__isnull=False)
            close_works(models.filter(member__in=members), None)
        follow_deadlines(record.course, members, {assignment.pk})
    return record.changes


def withdraw_extensions(members: QuerySet[Member], assignment: Assignment, by: User | None) -> list[Change]:
    extended = assignment.extensions.in_force().filter(member__in=members).values_list("member", flat=True)
    members = Member.objects.filter(pk__in=list(extended))
    with changing_course(assignment.course, members, assignment, "Extension withdrawn", by) as record:
        Extension.objects.bulk_create(
            Extension(member_id=member, assignment=assignment, granted_by=by, after_opening=False)
            for member in record.before
        )
        follow_deadlines(record.course, members, {assignment.pk})
    return record.changes


def set_extra_time(course: Course, members: QuerySet[Member], percent: int, by: User | None) -> list[Change]:
    """Set their extra time in every exam, also in one that they are sitting now."""
    with changing_course(course, members, None, f"Extra time in exams set to {percent}%", by) as record:
        record.mention(record.before, None)
        members.update(extra_time=percent)
        follow_deadlines(record.course, members, ())
    return record.changes


def _merged(state: StudentState, granted: Extension, record: Record) -> Extension:
    """Return the student's new extension: the later date, the longer time, and any unused leave to resit."""
    assignment, due = granted.assignment, granted.due
    had = state.extensions.get(assignment.pk) or Extension()
    forgives = due is not None and _only_forgives(assignment, due, record.now)
    if due is None or (had.due and had.due >= due):
        due, window_from = had.due, had.window_from
    else:
        deadline = state.deadline(assignment)
        window_from = min(due, deadline.window_from or deadline.due or due) if forgives else None
    sitting = state.sittings.get(assignment.pk)
    may_resit = sitting and had.resit and Extension.allows_resit_after(had, sitting.started_at)
    return Extension(
        member=state.member,
        assignment=assignment,
        due=due,
        window_from=window_from,
        minutes=_longer(state, granted, had),
        resit=granted.resit or (had.resit if may_resit and not state.has_closed(assignment) else ""),
        reason=record.reason,
        granted_by=record.by,
        after_opening=not forgives and kind_of(assignment).has_seen_results(state),
    )


def _longer(state: StudentState, granted: Extension, had: Extension) -> int | None:
    """Return the minutes to allow. Only a second sitting that is newly granted can be shorter than usual."""
    exam, sitting = granted.assignment, state.sittings.get(granted.assignment_id)
    is_finished = sitting and sitting.handed_in_at and not state.may_sit_again(exam)
    if is_finished and granted.resit:
        return granted.minutes
    allowed = had.minutes or kind_of(exam).deadline().minutes
    return granted.minutes if granted.minutes and granted.minutes > allowed else had.minutes


def _only_forgives(assignment: Assignment, due: datetime, now: datetime) -> bool:
    return kind_of(assignment).takes_late_work and now >= (closing_time(due) or now)
