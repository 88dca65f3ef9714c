"""Sharing answers out among markers, and how far each has got."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from courses.marking.queues import WAITING, answers_on, answers_to
from courses.marks.locks import lock_course
from courses.models import Course, Item, Member
from courses.models.marking import UNMARKED, Answer
from courses.policy.questions import Question


def markers_of(course: Course) -> QuerySet[Member]:
    staff = course.members.filter(dropped=False).exclude(role=Member.Role.STUDENT)
    return staff.select_related("user").order_by("user__name", "user__username")


def share_out(instructor: Member, questions: list[Question], markers: list[Member]) -> int:
    """Deal each question's unmarked answers evenly, and return how many none of the markers may see.

    Like answers stay together and count as one, as one decision marks them. Each marker gets only their own
    sections' students.
    """
    dealt: dict[int | None, list[int]] = defaultdict(list)
    overall: Counter[int] = Counter()
    with transaction.atomic():
        lock_course(instructor.course_id)
        items = {question.item for question in questions}
        seen = {marker.pk: set(answers_on(marker, items).values_list("pk", flat=True)) for marker in markers}
        for question in questions:
            piles = defaultdict(list)
            unmarked = answers_to(instructor, question).filter(UNMARKED)
            for pk, likeness in unmarked.values_list("pk", "likeness"):
                piles[tuple(key for key in seen if pk in seen[key]), likeness].append(pk)
            load: Counter[int] = Counter()
            # First those that few can take, so that the rest can even things out.
            for (able, _), pile in sorted(piles.items(), key=lambda each: len(each[0][0])):
                marker = min(able, key=lambda key: (load[key], overall[key]), default=None)
                dealt[marker] += pile
                if marker:
                    load[marker] += 1
                    overall[marker] += 1
        for marker, answers in dealt.items():
            Answer.objects.filter(pk__in=answers).update(marker=marker)
    return len(dealt[None])


class Share(NamedTuple):
    marker: Member
    marked: int
    waiting: int

    @property
    def total(self) -> int:
        return self.marked + self.waiting


def shares_of(staff: Member, items: list[Item]) -> list[Share]:
    """Return what each marker has marked on these items, and what waits in their share."""
    answers = answers_on(staff, items).order_by()
    marked = dict(answers.filter(~Q(share=None)).values_list("marked_by").annotate(Count("pk")))
    waiting = dict(answers.filter(WAITING).values_list("marker").annotate(Count("pk")))
    shares = (Share(m, marked.get(m.user_id, 0), waiting.get(m.pk, 0)) for m in markers_of(staff.course))
    return [share for share in shares if share.total]
