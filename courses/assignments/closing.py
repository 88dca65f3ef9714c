"""The ways that work ends early or is reopened: a final pick, the holdout, a key, an extension."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courses.assignments.settling import settle
from courses.assignments.standing import Standing
from courses.assignments.work import locked, open_work
from courses.gradebook.cohort import only
from courses.gradebook.following import follow_deadlines, open_holdouts
from courses.gradebook.record import on_record
from courses.models import Assignment, Attempt, Course, Extension, Item, Member, User, Work
from courses.models.gradebook import Change
from courses.times import when
from exercises.submissions import Refused


def pick_final(standing: Standing, item: Item, attempt: Attempt) -> None:
    with transaction.atomic():
        work = locked(attempt.work)
        if not standing.may_earn(item, work):
            raise Refused("Your final submission is frozen.")
        if not (item.exercise.data_id and attempt.counts) or attempt.provisional is None:
            raise Refused("Only a graded model that was sent for credit can be final.")
        work.pick = attempt
        work.save(update_fields=["pick"])
        settle(work)


def open_holdout(standing: Standing, item: Item) -> None:
    """End credit on every exercise that uses these rows, which is what opens their holdout."""
    if not item.exercise.data_id:
        raise Refused("This exercise has no holdout.")
    if waiting := standing.holdout_waits_for(item):
        raise Refused(f"The holdout stays locked until “{waiting[0].assignment.title}” has closed.")
    sharing = [
        open_work(standing.member, other.exercise, other) for other in standing.outline.sharing_rows(item)
    ]
    with transaction.atomic():
        works = {work.item_id: locked(work) for work in sharing}
        if any(work.pending for work in works.values()):
            raise Refused("Wait until your submissions have been graded.", 409)
        if not works[item.pk].final_id:
            raise Refused("Submit a model first.")
        Work.objects.filter(pk__in=[work.pk for work in sharing], closed_at=None).update(
            closed_at=standing.now
        )


def may_see_key(standing: Standing, work: Work) -> bool:
    if work.item_id is None:
        return True
    assignment = standing.outline.items[work.item_id].assignment
    return assignment.kind != "exam" and standing.keys_are_released(assignment)


def reveal_key(standing: Standing, work: Work) -> None:
    """Seeing the key ends credit on that question for good."""
    if work.variant_id is None or not may_see_key(standing, work):
        raise Refused("The solution is not available yet.")
    Work.objects.filter(pk=work.pk, closed_at=None).update(closed_at=standing.now)
    work.closed_at = work.closed_at or standing.now


def grant_extension(
    member: Member, assignment: Assignment, due: datetime, by: User | None, reason: str = ""
) -> Extension:
    return grant_extensions(only(member), assignment, due, by, reason)[0]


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

    A holdout that was open stays so for the submission it scored, and new work is locked afresh.
    """
    course = Course.objects.get(pk=assignment.course_id)
    terms = [
        due and f"Extended to {when(due, course)}",
        minutes and f"{minutes} minutes allowed",
        resit and "May sit the exam again",
    ]
    what = ". ".join(term for term in terms if term) or "Extension withdrawn"
    with on_record(course, members, assignment, what, by, reason, about_time=True) as before:
        granted = [
            Extension(
                member=standing.member,
                assignment=assignment,
                due=due,
                minutes=minutes,
                resit=resit,
                reason=reason,
                granted_by=by,
                after_opening=_has_seen_results(standing, assignment),
            )
            for standing in before
        ]
        Extension.objects.bulk_create(granted)
        if due:
            models = Work.objects.filter(item__assignment=assignment, exercise__data__isnull=False)
            models.filter(member__in=members).update(closed_at=None)
        follow_deadlines(course, members, before, {assignment.pk})
    return granted


def set_extra_time(course: Course, members: QuerySet[Member], percent: int, by: User | None) -> None:
    """For every exam, one that they are sitting now too."""
    what = f"Extra time in exams set to {percent}%"
    with on_record(course, members, None, what, by, about_time=True) as before:
        members.update(extra_time=percent)
        follow_deadlines(course, members, before, ())
        Change.objects.bulk_create(
            Change(member=standing.member, what=what, about_time=True, made_by=by) for standing in before
        )


def _has_seen_results(standing: Standing, assignment: Assignment) -> bool:
    if assignment.kind == "exam":
        return standing.exam_marks_are_released(assignment)
    items = standing.outline.items_of(assignment)
    rows = {item.exercise.data_id for item in items}
    return any(item.exercise.data_id in rows for item in open_holdouts(standing)) or any(
        (work := standing.works.get(item.pk)) and work.closed_at for item in items
    )
