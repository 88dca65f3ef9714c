"""What a publication does to the work that students have already done, and how the record words that."""

from typing import Any

from courses.gradebook.regrades import offer_regrades
from courses.marks.deadline_changes import follow_deadlines
from courses.marks.record import Record
from courses.marks.summary import lock_holdouts
from courses.models import Assignment, Work
from courses.policy.outline import Outline, outline_of


def follow_changes(record: Record, was: Outline) -> None:
    """Offer regrades and apply the new deadlines after a publication.

    Call this inside `changing_course`, once the new content is stored, with the outline from before.
    """
    course, outline = record.course, outline_of(record.course)
    offer_regrades(was, outline)
    _follow_hidden_results(record, was, outline)
    moved = set()
    for slug, assignment in (was.assignments | outline.assignments).items():
        if slug not in outline.assignments:
            cause = "it was removed"
        elif slug not in was.assignments:
            cause = "it was added"
        else:
            old, new = _terms(was, was.assignments[slug]), _terms(outline, assignment)
            cause = " and ".join(name for name in new if old[name] != new[name])
            cause = cause and f"{cause} changed"
        if cause:
            moved.add(assignment.pk)
            record.causes[assignment.pk] = f"{record.what}: {cause}"
    if was.spec.grading != outline.spec.grading:
        record.causes[None] = f"{record.what}: how the total is worked out changed"
    if moved:
        follow_deadlines(course, course.members.all(), moved)


def _follow_hidden_results(record: Record, was: Outline, outline: Outline) -> None:
    """Choose the finals again for each notebook whose `hidden_results` may have changed.

    Results that are due to be out are released again before the publication ends.
    """
    before = {key: item.exercise.withholds_results for key, item in was.items.items()}
    for key, item in outline.items.items():
        if item.exercise.kind == "notebook" and item.exercise.withholds_results != before.get(key):
            lock_holdouts(Work.objects.filter(item=key))
            record.causes[item.assignment_id] = f"{record.what}: when its hidden results show changed"


def _terms(outline: Outline, assignment: Assignment) -> dict[str, Any]:
    """Return all that a course says of when an assignment is due and what it is worth, under its name."""
    rules = assignment.rules.model_dump()
    worth = [(item.exercise.points, item.exercise.data_id) for item in outline.items_of(assignment)]
    return {
        "its kind": assignment.kind,
        "its due time": (assignment.due, assignment.course.timezone),
        "its late penalties": rules.get("late"),
        "the late days": (outline.spec.late_days, rules.get("late_days")),
        "its minutes": rules.get("minutes"),
        "its exercises or their points": (rules["exercises"], worth),
        "its points": rules.get("points"),
        "the end of term": None if assignment.due else outline.spec.grading.ends,
    }
