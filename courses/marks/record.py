"""The record of what was done to marks. Whatever can move a mark is done inside `on_record`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.db import transaction
from django.db.models import QuerySet

from courses.models import Assignment, Course, Member, User
from courses.models.competitions import Team
from courses.models.gradebook import Change
from courses.policy.cohort import student_states
from courses.policy.course_state import CourseState
from courses.policy.outline import Outline
from courses.policy.student_state import Points, StudentState


@contextmanager
def on_record(
    course: Course,
    members: QuerySet[Member],
    assignment: Assignment | None,
    what: str,
    by: User | None = None,
    reason: str = "",
    *,
    about_time: bool = False,
    was: Outline | None = None,
) -> Iterator[list[StudentState]]:
    """A transaction that gives the members' standings as they were, and ends by writing down what moved.

    `assignment` gets an entry whether its mark moved or not. `was` is the course before a publication.
    """
    with transaction.atomic():
        list(members.select_for_update(of=["self"], no_key=True).order_by("pk").values_list("pk"))
        course_state = CourseState(course, outline=was)
        before = {each.member.pk: each for each in student_states(course_state, members)}
        yield list(before.values())
        changes = []
        for new in student_states(CourseState(course, course_state.now), members):
            if not (old := before.get(new.member.pk)):
                continue
            for slug, each in new.outline.assignments.items():
                former = old.outline.assignments.get(slug)
                earlier, later = old.staff_mark(former) if former else Points(0), new.staff_mark(each)
                named = assignment is not None and each.id == assignment.id
                opened = _holdout_opened(earlier, later)
                if named or opened or earlier.earned != later.earned:
                    said = what if named or not assignment else f"{assignment.title}: {what}"
                    if opened:
                        said += ". That opened the holdout, whose mark replaces the provisional one"
                    changes.append(
                        Change(
                            member=new.member,
                            assignment=each,
                            what=said,
                            reason=reason,
                            about_time=about_time,
                            before=earlier.earned,
                            after=later.earned,
                            provisional=later.provisional,
                            made_by=by,
                        )
                    )
        Change.objects.bulk_create(changes)


def _holdout_opened(earlier: Points, later: Points) -> bool:
    still_counts = later.counted >= earlier.counted and not later.override
    return earlier.provisional and not later.provisional and still_counts


def team_on_record(team: Team, what: str, reason: str = "") -> AbstractContextManager[list[StudentState]]:
    course = Course.objects.get(assignments__items=team.contest_id)
    members = Member.objects.filter(pk__in=team.seats.values("work__member"))
    return on_record(course, members, None, what, reason=reason)


def listed(changes: QuerySet[Change]) -> QuerySet[Change]:
    return changes.select_related("assignment", "made_by").order_by("-pk")


def as_its_student_sees(state: StudentState, changes: QuerySet[Change]) -> list[Change]:
    """Nothing of an exam's mark shows until that is released."""
    shown = []
    for change in changes:
        if _could_pass_on_a_key(state, change):
            continue
        if change.assignment and state.is_held(change.assignment):
            if not change.about_time:
                continue
            change.before = change.after = None
        shown.append(change)
    return shown


def _could_pass_on_a_key(state: StudentState, change: Change) -> bool:
    """A regrade's reason or a marker's comment tells the answer."""
    exam = change.assignment and state.outline.assignments.get(change.assignment.slug)
    if change.about_time or not (exam and exam.kind == "exam"):
        return False
    return not (state.keys_are_released(exam) or state.has_closed_for_all(exam))
