"""The record of changes, and what of it its student may see."""

from django.db.models import QuerySet

from courses.models.gradebook import Change
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState


def listed(changes: QuerySet[Change]) -> QuerySet[Change]:
    return changes.select_related("assignment", "made_by").order_by("-pk")


def as_its_student_sees(state: StudentState, changes: QuerySet[Change]) -> list[Change]:
    """Return the entries without anything about an exam's mark that is still held."""
    shown = []
    for change in changes:
        if _could_pass_on_a_key(state, change):
            continue
        if change.assignment and state.is_held(change.assignment):
            if not change.about_time:
                continue
            change.before = change.after = change.out_of_before = change.out_of_after = None
        shown.append(change)
    return shown


def _could_pass_on_a_key(state: StudentState, change: Change) -> bool:
    """Return whether the entry must wait for the key, as a regrade's reason or a comment can tell it."""
    exam = change.assignment and state.outline.assignments.get(change.assignment.slug)
    if change.about_time or not (exam and kind_of(exam).has_sittings):
        return False
    return not (state.keys_are_released(exam) or state.course_state.has_closed_for_all(exam))
