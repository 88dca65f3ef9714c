"""Changing dates or enrolment, with all that must follow: penalties, running exams, holdouts, releases."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courses.marks import summary
from courses.marks.late_penalties import late_attempts, linked_members, update_late_penalties
from courses.marks.locks import lock_course
from courses.marks.record import Record, on_record
from courses.marks.releases import store_releases
from courses.marks.work import open_work
from courses.models import Assignment, Course, Member, Sitting, User, Work
from courses.policy.cohort import states_of
from courses.policy.course_state import CourseState
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState


@contextmanager
def changing_course(
    course: Course,
    members: QuerySet[Member],
    assignment: Assignment | None,
    what: str,
    by: User | None = None,
    reason: str = "",
    *,
    about_time: bool = True,
) -> Iterator[Record]:
    """Record a change to dates or enrolment as `on_record` does, and keep releases in step with it.

    Releases that are due are stored first. Those that the change brings on are part of its record, whoever
    they concern. The record's `course` is the course as it is under the lock.
    """
    with transaction.atomic():
        store_releases(course := lock_course(course.pk))
        with on_record(course, members, assignment, what, by, reason, about_time=about_time) as record:
            record.watch_teammates(linked_members(course, members), tell_why=False)
            yield record
            store_releases(record.course, before=record.watch)


def follow_deadlines(course: Course, members: QuerySet[Member], moved: Collection[int]) -> None:
    """Bring these members' work in line with their deadlines. Call this inside `changing_course`.

    `moved` holds the ids of the assignments that were changed on purpose.
    """
    course_state, members = CourseState(course), linked_members(course, members)
    running = Sitting.objects.filter(member__in=members, handed_in_at=None)
    for sitting in running.select_related("member", "assignment__course"):
        if kind_of(sitting.assignment).has_sittings:
            ends_at = _end_of(StudentState(sitting.member, course_state=course_state), sitting)
            Sitting.objects.filter(pk=sitting.pk).update(ends_at=ends_at)
    update_late_penalties(course_state, members.filter(pk__in=late_attempts().values("work__member")))
    opened = Work.objects.filter(holdout_opened_at__isnull=False).values("member")
    items = course_state.outline.homework_with_locked_scores
    for state in states_of(course_state, list(members.filter(pk__in=opened)), items):
        _guard_holdouts(state, moved)
    summary.show_open_finals(members)


def _end_of(state: StudentState, sitting: Sitting) -> datetime:
    return state.deadline(sitting.assignment).sitting_end(sitting.started_at)


def _guard_holdouts(state: StudentState, moved: Collection[int]) -> None:
    """Keep a holdout that was seen from helping new work on the same rows."""
    for item in state.outline.homework_with_locked_scores:
        if not ((work := state.works.get(item.id)) and work.holdout_opened_at):
            continue
        for other in state.still_earning_on_rows_of(item):
            if other.assignment_id in moved:
                summary.lock_holdouts(Work.objects.filter(member=state.member, item=item))
            else:
                # Late days that came back from elsewhere must not buy a try at a holdout already seen.
                reopened = open_work(state.member, other.exercise, other)
                summary.close_works(Work.objects.filter(pk=reopened.pk), state.now)
