"""The answers that a member of staff can mark, and which of them comes next."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, Q, QuerySet

from courses.marks.answers import note_automatic_answers
from courses.marks.locks import lock_course, lock_members
from courses.models import Item, Member, Work
from courses.models.marking import DISPUTED, UNMARKED, Answer, HandMarkRelease
from courses.policy.groups import members_sharing
from courses.policy.questions import Question, questions_of
from courses.policy.sections import on_visible_work

CLAIM_SECONDS = 600
WAITING = UNMARKED | DISPUTED


def answers_on(staff: Member, items: Iterable[Item]) -> QuerySet[Answer]:
    """Return the answers of the marker's students that have a mark, can be given one, or are disputed."""
    in_play = Q(share__isnull=False) | Q(superseded=False) | DISPUTED
    theirs = on_visible_work(staff) & Q(work__item__in=list(items), attempt__counts=True)
    return Answer.objects.filter(theirs & in_play).order_by("pk")


def answers_to(staff: Member, question: Question) -> QuerySet[Answer]:
    return answers_on(staff, [question.item]).filter(question=question.name, automatic=question.automatic)


def answers_like(staff: Member, question: Question, answer: Answer) -> QuerySet[Answer]:
    """Return the other answers that say the same. A disputed one is left to whoever replies."""
    alike = answers_to(staff, question).filter(likeness=answer.likeness)
    return alike.exclude(pk=answer.pk).filter(Q(request=None) | Q(request__replied_at__isnull=False))


@dataclass
class Progress:
    question: Question
    total: int = 0
    marked: int = 0
    unmarked: int = 0
    disputed: int = 0
    # Of those that wait, how many were shared out to the one who asks.
    own: int = 0

    @property
    def waiting(self) -> int:
        return self.unmarked + self.disputed


def progress_on(staff: Member, items: list[Item]) -> list[Progress]:
    """Return the progress of every question of these items, in one query."""
    rows = answers_on(staff, items).values("work__item", "question", "automatic").order_by()
    counts: dict[tuple[int, str, bool], dict[str, int]] = defaultdict(dict)
    for row in rows.annotate(
        total=Count("pk"),
        marked=Count("share"),
        unmarked=Count("pk", filter=UNMARKED),
        disputed=Count("pk", filter=DISPUTED),
        own=Count("pk", filter=WAITING & Q(marker=staff)),
    ):
        found: dict[str, Any] = dict(row)
        key = found.pop("work__item"), found.pop("question"), found.pop("automatic")
        counts[key] = found
    return [
        Progress(question, **counts[item.pk, question.name, question.automatic])
        for item in items
        for question in questions_of(item).values()
    ]


def counts_for(staff: Member, items: Iterable[Item]) -> dict[str, int]:
    """Return how many answers are `unmarked`, `disputed`, and marked but `held`."""
    released = HandMarkRelease.objects.filter(assignment__course=staff.course_id).values("pk")
    held = Q(automatic=False, share__isnull=False) & ~Q(work__item__assignment__in=released)
    wanted = {"unmarked": UNMARKED, "disputed": DISPUTED, "held": held}
    return answers_on(staff, items).aggregate(**{name: Count("pk", filter=q) for name, q in wanted.items()})


def next_answer(staff: Member, question: Question, after: int = 0) -> int | None:
    """Return the next waiting answer in the marker's own share, or else in nobody's.

    One that another marker has open comes last.
    """
    has_left = Q(marker__dropped=True) | Q(marker__role=Member.Role.STUDENT)
    theirs = answers_to(staff, question).filter(WAITING & (Q(marker=staff) | Q(marker=None) | has_left))
    rows = sorted(theirs.values_list("pk", "marker"), key=lambda row: (row[1] != staff.pk, row[0] <= after))
    for pk, _ in rows:
        if cache.get_or_set(f"marking:{pk}", staff.pk, CLAIM_SECONDS) == staff.pk:
            return pk
    return rows[0][0] if rows else None


def gather_automatic(staff: Member, question: Question, works: QuerySet[Work]) -> list[Answer]:
    """Put these works' answers to a question that the grader marked in its queue, and return them."""
    with transaction.atomic():
        lock_course(staff.course_id)
        lock_members(members_sharing(works))
        return note_automatic_answers(question, works.defer("draft"))
