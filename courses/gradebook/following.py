"""What must follow when deadlines move: prices, running exams, and holdouts that have been seen."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from courses.assignments.settling import may_have_a_price, reprice
from courses.assignments.standing import Standing
from courses.assignments.term import Term
from courses.assignments.work import open_work
from courses.exams.sittings import retime
from courses.gradebook.cohort import standings
from courses.gradebook.record import on_record
from courses.gradebook.regrading import offer_regrades
from courses.models import Assignment, Attempt, Course, Item, Member, Sitting, Work
from courses.outline import Outline, outline_of


def follow_deadlines(
    course: Course, members: QuerySet[Member], before: list[Standing], moved: Collection[int]
) -> None:
    """Call this inside `on_record`. `moved` holds the ids of the assignments that were changed on purpose."""
    running = Sitting.objects.filter(member__in=members, handed_in_at=None)
    for sitting in running.select_related("member__course"):
        retime(Standing(sitting.member), sitting)
    late = may_have_a_price().filter(work__member__in=members).values("work__member")
    for member in Member.objects.filter(pk__in=late).select_related("course").order_by("pk"):
        reprice(member)
    seen = {old.member.pk: (old, items) for old in before if (items := open_holdouts(old))}
    if seen:
        for new in standings(Term(course), members):
            if new.member.pk in seen:
                _guard_holdouts(*seen[new.member.pk], new, moved)


def open_holdouts(standing: Standing) -> list[Item]:
    """The homework whose holdout score the student can see."""
    return [
        item
        for item in standing.outline.homework_models
        if (work := standing.works.get(item.id)) and work.final_id and standing.holdout_is_open(item, work)
    ]


def _guard_holdouts(old: Standing, seen: list[Item], new: Standing, moved: Collection[int]) -> None:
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


def follow_changes(course: Course, was: Outline | None) -> None:
    """Call this in a publication's transaction, with the outline from before it."""
    if was is None:
        return
    outline = outline_of(course)
    offer_regrades(was, outline)
    moved = {
        assignment.id
        for slug, assignment in outline.assignments.items()
        if slug not in was.assignments or _terms(was, was.assignments[slug]) != _terms(outline, assignment)
    }
    if moved or was.assignments.keys() != outline.assignments.keys():
        members = course.members.all()
        what = "The course's dates, points or exercises were changed"
        with on_record(course, members, None, what, was=was) as before:
            follow_deadlines(course, members, before, moved)


def _terms(outline: Outline, assignment: Assignment) -> tuple[Any, ...]:
    """All that a publication says of when an assignment is due and what it is worth."""
    return (
        assignment.due,
        assignment.course.timezone,
        outline.spec.late_days,
        outline.spec.grading.ends,
        assignment.rules.model_dump(include={"kind", "late", "late_days", "minutes", "exercises"}),
        [(item.exercise.points, item.exercise.data_id) for item in outline.items_of(assignment)],
    )
