"""What a publication does to the work that students have already done."""

from typing import Any

from courses.gradebook.regrades import offer_regrades
from courses.marks.deadline_changes import follow_deadlines
from courses.marks.record import on_record
from courses.models import Assignment, Course
from courses.policy.outline import Outline, outline_of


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
    """Return all that a publication says of when an assignment is due and what it is worth."""
    return (
        assignment.due,
        assignment.course.timezone,
        outline.spec.late_days,
        outline.spec.grading.ends,
        assignment.rules.model_dump(include={"kind", "late", "late_days", "minutes", "exercises"}),
        [(item.exercise.points, item.exercise.data_id) for item in outline.items_of(assignment)],
    )
