"""From attempts to marks: what lateness leaves of each, and which one counts."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.dispatch import receiver

from courses.marks.attempt_fields import measures_in, mistakes_in
from courses.models import Assignment, Attempt, Member, Work
from courses.policy.outline import outline_of
from courses.policy.student_state import StudentState
from exercises.models import Submission
from exercises.submissions import Refused, graded
from grader.results import Result


def attempt_fields(result: Result) -> dict[str, Any]:
    """The fields of an attempt that its result decides."""

    def share(points: float | None) -> float | None:
        if points is None or not result.spends_attempt:
            return None
        return points / result.max_score if result.max_score else 0.0

    # Only a model has a provisional score apart from its real one, and a failed model has neither.
    provisional = result.provisional_score if result.rows or result.verdict != "graded" else result.score
    return {
        "verdict": result.verdict,
        "spent": result.spends_attempt,
        "provisional": share(provisional),
        "share": share(result.score),
        "mistakes": mistakes_in(result),
        "measures": measures_in(result),
    }


class Scored(NamedTuple):
    """What of an attempt decides its work's mark."""

    pk: int
    verdict: str
    provisional: float | None
    share: float | None
    factor: float
    late_days: int


def choose_final(attempts: list[Scored], pick: int | None) -> dict[str, Any]:
    """The student's pick, else the best provisional score after penalties, the latest on a tie."""
    final: Any = max(
        (attempt for attempt in attempts if attempt.provisional is not None),
        key=lambda each: (each.pk == pick, round((each.provisional or 0) * each.factor, 9), each.pk),
        default=None,
    )
    return {
        "final_id": final and final.pk,
        "factor": final.factor if final else 1,
        "provisional": final and final.provisional * final.factor,
        "share": final and (final.share or 0) * final.factor,
    }


def update_summary(work: Work) -> None:
    """Bring a locked work's summary in line with its attempts."""
    counted = Attempt.objects.filter(work=work, counts=True, spent=True)
    attempts = sorted(Scored(*row) for row in counted.values_list(*Scored._fields))
    summary = choose_final(attempts, work.frozen or work.pick_id) | {
        "used": len(attempts),
        "pending": sum(not attempt.verdict for attempt in attempts),
        "unmarked": any(last.verdict == "graded" and last.share is None for last in attempts[-1:]),
        "late_days": max((attempt.late_days for attempt in attempts), default=0),
    }
    for name, value in summary.items():
        setattr(work, name, value)
    work.save(update_fields=list(summary))


def apply_penalty_if_late(work: Work, received_at: datetime) -> None:
    item = outline_of(work.member.course).items.get(work.item_id or 0)
    if (
        item
        and item.assignment.kind == "homework"
        and item.assignment.due
        and received_at > item.assignment.due
    ):
        update_late_penalties(work.member)
        work.refresh_from_db(fields=["late_days", "final", "factor", "provisional", "share"])


def require_days_to_spend(state: StudentState, assignment: Assignment) -> None:
    """Late work that is still being graded has not been priced, but its late days are spoken for."""
    if not (state.outline.spec.late_days and assignment.due and state.now > assignment.due):
        return
    afterwards = StudentState(state.member, course_state=state.course_state)
    spent = afterwards.late_days_spent
    waiting = late_attempts().filter(work__member=state.member, verdict="").order_by("received_at")
    for key, received_at in waiting.values_list("work__item", "received_at"):
        if item := state.outline.items.get(key):
            days, _ = afterwards.deadline(item.assignment).late_penalty(received_at)
            spent[item.assignment_id] = max(spent[item.assignment_id], days)
    if afterwards.has_closed(assignment):
        raise Refused("Late work that is still being graded needs the late days that this would spend.", 409)


def late_attempts() -> QuerySet[Attempt]:
    """Homework that came after its usual due time, or was priced as if it had."""
    late = Q(received_at__gt=F("work__item__assignment__due")) | Q(factor__lt=1) | Q(late_days__gt=0)
    return Attempt.objects.filter(late, counts=True, spent=True, work__item__assignment__kind="homework")


def update_late_penalties(member: Member) -> None:
    """Work out a student's late days and penalties afresh, in order of receipt. Call this in a transaction.

    Work that was taken for credit is never worthless: if the last moment for it has since moved to before
    it, it is priced as if it had come then.
    """
    state = StudentState(member)
    spent: Counter[int] = Counter()
    state.late_days_spent = spent
    attempts = late_attempts().filter(work__member=member).exclude(verdict="")
    changed = set()
    for attempt in attempts.select_related("work").defer("work__draft").order_by("received_at"):
        if not (item := state.outline.items.get(attempt.work.item_id or 0)):
            continue
        deadline, before = state.deadline(item.assignment), (attempt.late_days, attempt.factor)
        came = min(attempt.received_at, deadline.last or attempt.received_at)
        attempt.late_days, attempt.factor = deadline.late_penalty(came)
        spent[item.assignment_id] = max(spent[item.assignment_id], attempt.late_days)
        if (attempt.late_days, attempt.factor) != before:
            attempt.save(update_fields=["late_days", "factor"])
            changed.add(attempt.work_id)
    for work in Work.objects.select_for_update().filter(pk__in=changed).order_by("pk"):
        update_summary(work)


@receiver(graded)
def _take_result(submission: Submission, **_: Any) -> None:
    assert submission.result is not None
    if submission.owner.startswith("team:"):
        return  # A competition settles its own entries.
    works = Work.objects.select_for_update(of=["self"]).filter(attempts=submission.pk)
    for work in works.select_related("member__course").defer("draft"):
        Attempt.objects.filter(pk=submission.pk).update(**attempt_fields(submission.result))
        update_summary(work)
        apply_penalty_if_late(work, submission.received_at)
