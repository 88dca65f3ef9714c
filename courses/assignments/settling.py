"""From attempts to marks: what lateness leaves of each, and which one counts."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.dispatch import receiver

from courses.assignments.standing import Standing
from courses.insight.digests import measures_in, mistakes_in
from courses.models import Attempt, Member, Work
from courses.outline import outline_of
from exercises.models import Submission
from exercises.submissions import graded
from grader.results import Result


def marks_of(result: Result) -> dict[str, Any]:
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


def settle(work: Work) -> None:
    """Bring a locked work's summary in line with its attempts.

    The final one is the student's pick, else the best provisional score after penalties, the latest on a tie.
    """
    counted = Attempt.objects.filter(work=work, counts=True, spent=True)
    attempts = list(
        counted.values_list("pk", "verdict", "provisional", "share", "factor", "late_days", named=True)
    )
    final: Any = max(
        (attempt for attempt in attempts if attempt.provisional is not None),
        key=lambda each: (each.pk == work.pick_id, round((each.provisional or 0) * each.factor, 9), each.pk),
        default=None,
    )
    work.used, work.pending = len(attempts), sum(not attempt.verdict for attempt in attempts)
    work.late_days = max((attempt.late_days for attempt in attempts), default=0)
    work.final_id = final and final.pk
    work.provisional = final and final.provisional * final.factor
    work.share = final and (final.share or 0) * final.factor
    work.save(update_fields=["used", "pending", "late_days", "final", "provisional", "share"])


def price_if_late(work: Work, received_at: datetime) -> None:
    item = outline_of(work.member.course).items.get(work.item_id or 0)
    if (
        item
        and item.assignment.kind == "homework"
        and item.assignment.due
        and received_at > item.assignment.due
    ):
        reprice(work.member)
        work.refresh_from_db(fields=["late_days", "final", "provisional", "share"])


def reprice(member: Member) -> None:
    """Work out a student's late days and penalties afresh, in order of receipt. Call this in a transaction.

    Work that was taken for credit keeps its price if the deadline has since moved to before it.
    """
    standing = Standing(member)
    standing.late_days_spent = spent = Counter()
    attempts = Attempt.objects.filter(work__member=member, counts=True, spent=True, work__item__isnull=False)
    changed = set()
    for attempt in (
        attempts.exclude(verdict="").select_related("work").defer("work__draft").order_by("received_at")
    ):
        item = standing.outline.items.get(attempt.work.item_id or 0)
        if not item or item.assignment.kind != "homework":
            continue
        deadline, before = standing.deadline(item.assignment), (attempt.late_days, attempt.factor)
        if not deadline.has_closed(attempt.received_at):
            attempt.late_days, attempt.factor = deadline.price(attempt.received_at)
        spent[item.assignment_id] = max(spent[item.assignment_id], attempt.late_days)
        if (attempt.late_days, attempt.factor) != before:
            attempt.save(update_fields=["late_days", "factor"])
            changed.add(attempt.work_id)
    for work in Work.objects.select_for_update().filter(pk__in=changed).order_by("pk"):
        settle(work)


@receiver(graded)
def _take_result(submission: Submission, **_: Any) -> None:
    assert submission.result is not None
    if submission.owner.startswith("team:"):
        return  # A competition settles its own entries.
    works = Work.objects.select_for_update(of=["self"]).filter(attempts=submission.pk)
    for work in works.select_related("member__course").defer("draft"):
        Attempt.objects.filter(pk=submission.pk).update(**marks_of(submission.result))
        settle(work)
        price_if_late(work, submission.received_at)
