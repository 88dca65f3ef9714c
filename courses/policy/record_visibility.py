"""The record of changes, and what of it its student may see."""

from django.db.models import QuerySet

from courses.models import Item
from courses.models.gradebook import Change, Regrade
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from grader.results import Result

# How a regrade's notes on a result begin.
REGRADED = "Regraded"
HELD_REASON = "The reason is shown once it can give no answer away."


def listed(changes: QuerySet[Change]) -> QuerySet[Change]:
    return changes.select_related("assignment", "made_by").order_by("-pk")


def as_its_student_sees(state: StudentState, changes: QuerySet[Change]) -> list[Change]:
    """Return the entries without anything about an exam's mark that is still held."""
    shown, held = [], _held_reasons(state)
    for change in changes:
        if change.staff_only:
            continue
        if change.reason in held:
            change.reason = HELD_REASON
        if _could_pass_on_a_key(state, change) and not _is_override(state, change):
            continue
        if change.assignment and state.is_held(change.assignment):
            if not (change.about_time or _is_override(state, change, excused=True)):
                continue
            change.before = change.after = change.out_of_before = change.out_of_after = None
        shown.append(change)
    return shown


def without_held_reason(state: StudentState, item: Item, result: Result) -> Result:
    """Return the result, less the reason for regrading it while that is held."""
    start = f"{REGRADED}: "
    if not any(note.startswith(start) for note in result.notes) or _may_see_reason(state, item):
        return result
    notes = [f"{REGRADED}. {HELD_REASON}" if note.startswith(start) else note for note in result.notes]
    return result.model_copy(update={"notes": notes})


def _held_reasons(state: StudentState) -> set[str]:
    items = state.outline.items
    applied = Regrade.objects.filter(item__in=list(items), applied_at__isnull=False).exclude(reason="")
    return {
        reason
        for key, reason in applied.values_list("item", "reason")
        if not _may_see_reason(state, items[key])
    }


def _may_see_reason(state: StudentState, item: Item) -> bool:
    """Return whether the student may read why the item was regraded. That can tell its key."""
    if state.course_state.has_closed_for_all(item.assignment):
        return True
    if not state.keys_are_released(item.assignment):
        return False
    work = state.member.works.filter(item=item).defer("draft").first()
    can_gain = state.may_earn(item, work) and state.attempts_left(item, work) != 0
    return kind_of(item.assignment).has_sittings or not can_gain or bool(work and work.provisional == 1)


def _is_override(state: StudentState, change: Change, **only: bool) -> bool:
    """Return whether the entry is for a mark set by staff, whose reason the exam's page shows anyway."""
    return state.member.overrides.filter(assignment=change.assignment, reason=change.reason, **only).exists()


def _could_pass_on_a_key(state: StudentState, change: Change) -> bool:
    """Return whether the entry must wait for the key, as a regrade's reason or a comment can tell it."""
    exam = change.assignment and state.outline.assignments.get(change.assignment.slug)
    if change.about_time or not (exam and kind_of(exam).has_sittings):
        return False
    return not (state.keys_are_released(exam) or state.course_state.has_closed_for_all(exam))
