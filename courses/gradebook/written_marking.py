"""Marks that staff give to the written questions of a notebook."""

from django.db.models import QuerySet
from django.utils import timezone

from courses.gradebook.marking import claim_next
from courses.marks.record import on_record
from courses.marks.summary import update_summary
from courses.models import Item, User, Work, WrittenAnswer
from courses.models.people import enrolled
from courses.policy.cohort import only
from courses.policy.outline import Outline
from exercises.submissions import Refused
from exercises.templatetags.markup import points as shown


def notebook_items(outline: Outline) -> list[int]:
    return [key for key, item in outline.items.items() if item.exercise.kind == "notebook"]


def answers_to_mark(items: list[int]) -> QuerySet[WrittenAnswer]:
    """Return the enrolled students' answers on these items that have a mark or need one."""
    answers = WrittenAnswer.objects.filter(enrolled("work__member__"), work__item__in=items)
    return answers.exclude(share=None, superseded=True).order_by("pk")


def count_waiting(outline: Outline) -> int:
    return answers_to_mark(notebook_items(outline)).filter(share=None).count()


def next_answer(item: Item, question: str, marker: User, after: int = 0) -> int | None:
    waiting = answers_to_mark([item.pk]).filter(question=question, share=None)
    return claim_next("written", waiting.values_list("pk", flat=True), marker, after)


def mark_answer(
    item: Item, answer: WrittenAnswer, by: User, out_of: float, points: float, comment: str, seen: str
) -> None:
    """`seen` is the `marked_at` that the marker's page showed, so that nobody's mark is replaced unseen."""
    member = answer.work.member
    what = (
        f"{answer.question} of “{item.exercise.title}” was marked by hand: {shown(points)} of {shown(out_of)}"
    )
    with on_record(member.course, only(member), item.assignment, what, by, comment):
        answer.refresh_from_db()
        if str(answer.marked_at) != seen:
            given = shown((answer.share or 0) * out_of)
            raise Refused(f"Someone has just given this {given}. Save again to replace their mark.", 409)
        answer.share, answer.comment = points / out_of if out_of else 1, comment
        answer.marked_at = timezone.now()
        answer.save(update_fields=["share", "comment", "marked_at"])
        update_summary(Work.objects.get(pk=answer.work_id))
