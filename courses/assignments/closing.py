"""What a student can do to finish early: pick a final submission, open the holdout or see a key."""

from django.db import transaction

from courses.marks.locks import lock_course, locked
from courses.marks.releases import store_releases
from courses.marks.summary import close_works, update_summary
from courses.marks.work import open_work
from courses.models import Attempt, Item, Work
from courses.policy.kinds import kind_of
from courses.policy.student_state import StudentState
from exercises.submissions import Refused


def pick_final(state: StudentState, item: Item, attempt: Attempt) -> None:
    with transaction.atomic():
        work = locked(attempt.work, state.member)
        if not state.may_earn(item, work):
            raise Refused("Your final submission is frozen.")
        is_counted = attempt.counts and attempt.work_id == work.pk
        if not (item.exercise.data_id and is_counted) or attempt.provisional is None:
            raise Refused("Only a graded model that was sent for credit can be final.")
        work.pick = attempt
        work.save(update_fields=["pick"])
        update_summary(work)


def open_holdout(state: StudentState, item: Item, final: int = 0) -> None:
    """Open the holdout, by closing the student's work on every exercise that uses these rows.

    `final` is the submission that the student was told this would freeze.
    """
    if not item.exercise.data_id:
        raise Refused("This exercise has no holdout.")
    if waiting := state.holdout_waits_for(item):
        raise Refused(f"The holdout stays locked until “{waiting[0].assignment.title}” has closed.")
    sharing = [open_work(state.member, other.exercise, other) for other in state.outline.sharing_rows(item)]
    with transaction.atomic():
        if state.outline.grouped:
            lock_course(state.course.pk)
        works = {work.item_id: locked(work, state.member) for work in sharing}
        if any(work.pending for work in works.values()):
            raise Refused("Wait until your submissions have been graded.", 409)
        if not works[item.pk].final_id:
            raise Refused("Submit a model first.")
        if final and final != works[item.pk].final_id:
            raise Refused(
                "Your final submission has changed since this page was opened, so nothing was frozen.", 409
            )
        close_works(Work.objects.filter(pk__in=[work.pk for work in works.values()]), state.now)
    store_releases(state.course, state.member)


def may_see_key(state: StudentState, work: Work) -> bool:
    if work.item_id is None:
        return True
    assignment = state.outline.items[work.item_id].assignment
    return not kind_of(assignment).has_sittings and state.keys_are_released(assignment)


def reveal_key(state: StudentState, work: Work) -> None:
    """Let the student see the key. No later answer to that question earns marks."""
    if work.variant_id is None or not may_see_key(state, work):
        raise Refused("The solution is not available yet.")
    with transaction.atomic():
        if locked(work, state.member).pk != work.pk:
            raise Refused("Your group has just changed. Reload the page.", 409)
        close_works(Work.objects.filter(pk=work.pk), state.now)
    work.closed_at = work.closed_at or state.now
