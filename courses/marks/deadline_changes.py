"""What must follow when deadlines move: prices, running exams, and holdouts that have been seen."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import QuerySet

from courses.marks.summary import late_attempts, update_late_penalties
from courses.marks.work import open_work
from courses.models import Assignment, Attempt, Course, Item, Member, Sitting, Work
from courses.policy.cohort import student_states
from courses.policy.course_state import CourseState
from courses.policy.student_state import StudentState


def follow_deadlines(
    course: Course, members: QuerySet[Member], before: list[StudentState], moved: Collection[int]
) -> None:
    """Call this inside `on_record`. `moved` holds the ids of the assignments that were changed on purpose."""
    running = Sitting.objects.filter(member__in=members, handed_in_at=None)
    for sitting in running.select_related("member__course"):
        retime(StudentState(sitting.member), sitting)
    late = late_attempts().filter(work__member__in=members).values("work__member")
    for member in Member.objects.filter(pk__in=late).select_related("course").order_by("pk"):
        update_late_penalties(member)
    seen = {old.member.pk: (old, items) for old in before if (items := open_holdouts(old))}
    if seen:
        for new in student_states(CourseState(course), members):
            if new.member.pk in seen:
                _guard_holdouts(*seen[new.member.pk], new, moved)


def open_holdouts(state: StudentState) -> list[Item]:
    """The homework whose holdout score the student can see."""
    return [
        item
        for item in state.outline.homework_models
        if (work := state.works.get(item.id)) and work.final_id and state.holdout_is_open(item, work)
    ]


def _guard_holdouts(old: StudentState, seen: list[Item], new: StudentState, moved: Collection[int]) -> None:
    for item in filter(None, (new.outline.items.get(each.id) for each in seen)):
        if new.holdout_is_open(item, new.works[item.id]):
            continue
        Attempt.objects.filter(pk=old.works[item.id].final_id).update(opened=True)
        for other in new.outline.sharing_rows(item):
            if other.assignment_id in moved:
                Work.objects.filter(member=new.member, item=other).update(frozen=None)
            elif new.may_earn(other, new.works.get(other.id)):
                # Late days that came back from elsewhere must not buy a try at a holdout already seen.
                work = open_work(new.member, other.exercise, other)
                Work.objects.filter(pk=work.pk).update(closed_at=new.now)


def retime(state: StudentState, sitting: Sitting) -> None:
    """Move the end of a running sitting after its student's deadline or minutes have changed."""
    if sitting.assignment.kind == "exam":
        sitting.ends_at = _ends_at(state, sitting.assignment, sitting.started_at)
        Sitting.objects.filter(pk=sitting.pk, handed_in_at=None).update(ends_at=sitting.ends_at)


def _ends_at(state: StudentState, exam: Assignment, started_at: datetime) -> datetime:
    deadline = state.deadline(exam)
    ends_at = started_at + timedelta(minutes=deadline.minutes)
    return min(ends_at, deadline.closes or ends_at)
