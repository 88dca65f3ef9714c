"""Marks that staff give: to an essay, or in place of a whole assignment's."""

from collections.abc import Iterable

from django.core.cache import cache
from django.db.models import QuerySet

from courses.marks.attempt_fields import attempt_fields
from courses.marks.record import on_record
from courses.marks.summary import update_summary
from courses.models import Assignment, Attempt, Item, Member, Override, User, Work
from courses.models.gradebook import Change
from courses.models.people import enrolled
from courses.policy.cohort import only
from exercises.kinds.questions.fields import ANSWER
from exercises.submissions import Refused, replace_result
from exercises.templatetags.markup import points as shown
from grader.results import Mark, Result

CLAIM_SECONDS = 600


def set_override(
    member: Member, assignment: Assignment, by: User, reason: str, points: float | None, excused: bool = False
) -> list[Change]:
    """Set a student's mark or excuse them. With neither, the mark that was earned counts again."""
    points = None if excused else points
    if excused or points is not None:
        what = "Excused" if excused else f"Mark set to {shown(points)}"
    else:
        last = member.overrides.filter(assignment=assignment).last()
        what = "No longer excused" if last and last.excused else "Override lifted"
    with on_record(member.course, only(member), assignment, what, by, reason) as record:
        Override.objects.create(
            member=member, assignment=assignment, points=points, excused=excused, reason=reason, set_by=by
        )
    return record.changes


def essays(*items: Item) -> QuerySet[Attempt]:
    """Return the enrolled students' answers that staff are to mark, marked or not."""
    return (
        Attempt.objects.filter(enrolled("work__member__"), work__item__in=items)
        .to_mark_by_hand()
        .order_by("pk")
    )


def next_essay(item: Item, marker: User, after: int = 0) -> int | None:
    return claim_next("marking", essays(item).filter(share=None).values_list("pk", flat=True), marker, after)


def claim_next(queue: str, unmarked: Iterable[int], marker: User, after: int) -> int | None:
    """Return the next unmarked answer that no other marker has open or, failing that, any."""
    waiting = sorted(unmarked, key=lambda pk: pk <= after)
    for pk in waiting:
        if cache.get_or_set(f"{queue}:{pk}", marker.pk, CLAIM_SECONDS) == marker.pk:
            return pk
    return next(iter(waiting), None)


def comment_on(attempt: Attempt) -> str:
    result = attempt.submission.result
    return result.marks[0].feedback if result and result.marks else ""


def mark_essay(item: Item, attempt: Attempt, by: User, points: float, comment: str, seen: str) -> None:
    """Store a hand mark. `seen` is the `marked_at` that the page showed, so no mark is replaced unseen."""
    member, out_of = attempt.work.member, item.exercise.points
    what = f"“{item.exercise.title}” was marked by hand: {shown(points)} of {shown(out_of)}"
    with on_record(member.course, only(member), item.assignment, what, by, comment):
        work = Work.objects.get(pk=attempt.work_id)
        attempt.refresh_from_db()
        submission = attempt.submission
        if marked_at(attempt) != seen:
            given = shown((attempt.share or 0) * out_of)
            raise Refused(f"Someone has just given this {given}. Save again to replace their mark.", 409)
        assert submission.variant is not None
        result = Result(
            verdict="graded",
            score=points,
            max_score=out_of,
            spends_attempt=True,
            marks=[Mark(field=ANSWER, share=points / out_of if out_of else 1, feedback=comment)],
        )
        replace_result(submission, result, seed=str(submission.variant.seed))
        Attempt.objects.filter(pk=attempt.pk).update(**attempt_fields(result))
        update_summary(work)


def marked_at(attempt: Attempt) -> str:
    return str(attempt.submission.finished_at)
