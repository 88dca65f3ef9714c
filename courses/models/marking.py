"""Answers that staff mark by hand, with their rubrics, their release and requests to look again."""

from typing import Self, TypedDict

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from courses.models.content import Assignment, Item
from courses.models.people import Member, User
from courses.models.work import Attempt, Work


class RubricItem(TypedDict):
    id: int
    text: str
    points: float


class Rubric(models.Model):
    """The items that markers can tick on one question. Until marking begins, the exercise's file has them."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rubrics", db_index=False)
    question = models.TextField(blank=True)
    # A list of `RubricItem`.
    items = models.JSONField(default=list)
    # Ticked points are added to zero, and not to full marks.
    from_zero = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "question"], name="one_rubric_a_question")]


class HandMarkRelease(models.Model):
    """From this moment, an assignment's hand marks count and its students see them."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True, related_name="+")
    released_at = models.DateTimeField()


UNMARKED = Q(automatic=False, share=None, superseded=False)
DISPUTED = Q(request__isnull=False, request__replied_at=None)


class AnswerQuerySet(models.QuerySet["Answer"]):
    def with_standing(self) -> Self:
        """Add `factor`, which a late penalty leaves of the mark, and `is_out`, if the student may see it."""
        release = HandMarkRelease.objects.filter(assignment=OuterRef("work__item__assignment"))
        is_out = Q(share__isnull=False) & (Q(automatic=True) | Q(Exists(release)))
        return self.annotate(factor=F("attempt__factor"), is_out=is_out)


class Answer(models.Model):
    """One answer to one question, with its hand mark. Sent again unchanged, it keeps its mark and time."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="answers", db_index=False)
    # The name of a notebook's question. Empty for a whole exercise.
    question = models.TextField(blank=True)
    # Of what was sent. Empty if a notebook's cells were left as the handout has them.
    digest = models.CharField(max_length=64, blank=True)
    # The same for all the answers that one decision can mark.
    likeness = models.CharField(max_length=64, blank=True)
    # The first attempt that held it, and the id of the last.
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    last_sent = models.BigIntegerField()
    # The question's share of the exercise's points.
    weight = models.FloatField(default=0)
    # Another answer takes its place, so it needs no mark. See `courses.marks.hand_summary`.
    superseded = models.BooleanField(default=False)
    # The grader marked it, giving `automatic_share`. A hand mark takes the place of that.
    automatic = models.BooleanField(default=False)
    automatic_share = models.FloatField(default=0)
    # Whom it was shared out to.
    marker = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")

    # The share of the question's points that staff gave.
    share = models.FloatField(null=True)
    # A copy of each `RubricItem` that was ticked, and how many points the marker gave beyond their total.
    ticks = models.JSONField(default=list)
    offset = models.FloatField(default=0)
    comment = models.TextField(blank=True)
    marked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    marked_at = models.DateTimeField(null=True)
    # Another marker's different mark, which this one replaced.
    replaced_share = models.FloatField(null=True)
    replaced_marker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    objects = AnswerQuerySet.as_manager()

    # From `with_standing`.
    factor: float
    is_out: bool

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "question", "digest"], name="written_once")]


class RegradeRequest(models.Model):
    """A student's request that staff look again at one answer."""

    answer = models.OneToOneField(Answer, models.CASCADE, related_name="request")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    asked_at = models.DateTimeField()
    text = models.TextField()
    reply = models.TextField(blank=True)
    replied_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    replied_at = models.DateTimeField(null=True)
