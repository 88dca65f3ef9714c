"""What students have done. Marks are stored as shares of an exercise's points, from 0 to 1."""

from datetime import datetime
from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from courses.models.content import Assignment, Exercise, Item, Lesson
from courses.models.people import Member, User
from exercises.models import Submission, Variant


class FinishedLesson(models.Model):
    """A lesson that a student has finished."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="finished_lessons")
    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "lesson"], name="one_reading_a_lesson")]


class Work(models.Model):
    """One student's work on one item or, with no item, one round of practice."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="works", db_index=False)
    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="works")
    variant = models.ForeignKey(Variant, models.PROTECT, null=True, related_name="+", db_index=False)
    # When the student gave up further credit, by seeing the key or opening the holdout.
    closed_at = models.DateTimeField(null=True)
    pick = models.ForeignKey("Attempt", models.SET_NULL, null=True, related_name="+", db_index=False)
    # The final whose holdout was open at a regrade, which must not move it.
    frozen = models.BigIntegerField(null=True)
    # Staff have given it no marks, whatever is submitted. See `courses.gradebook.flags`.
    zeroed = models.BooleanField(default=False, db_default=False)
    # In group homework. A copy only repeats the summary of the group's work: see `courses.policy.groups`.
    group = models.ForeignKey("Team", models.SET_NULL, null=True, related_name="works", db_index=False)
    is_copy = models.BooleanField(default=False, db_default=False)

    # Derived from the attempts that count, so that no page has to read them. See `courses.marks.summary`.
    used = models.IntegerField(default=0)
    pending = models.IntegerField(default=0)
    # An answer waits for a hand mark, or for that to be released.
    unmarked = models.BooleanField(default=False)
    final = models.ForeignKey("Attempt", models.SET_NULL, null=True, related_name="+", db_index=False)
    late_days = models.SmallIntegerField(default=0)
    # The final attempt's, which the two shares already allow for.
    factor = models.FloatField(default=1)
    provisional = models.FloatField(null=True)
    # For a model this comes from the holdout: only `StudentState` may hand it out.
    share = models.FloatField(null=True)
    # It has rows in `courses.models.marking.Answer`, and this share of the points waits for a hand mark.
    has_answers = models.BooleanField(default=False, db_default=False)
    unmarked_share = models.FloatField(default=0)
    # For a model in homework. A later deadline for new work empties it again.
    holdout_opened_at = models.DateTimeField(null=True)

    # When the student began it, or last saved or sent anything.
    active_at = models.DateTimeField(default=timezone.now)
    # Each field's name, with its value and when that was typed.
    draft = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "item"], name="one_work_an_item")]
        indexes = [
            models.Index(fields=["member", "active_at"], name="work_activity"),
            models.Index(fields=["item"], condition=models.Q(late_days__gt=0), name="work_late"),
            models.Index(
                fields=["group", "item"], condition=models.Q(group__isnull=False), name="work_group"
            ),
        ]

    @property
    def author(self) -> str:
        """Whose it is, as staff read it."""
        return f"{self.member.user}'s group" if self.group_id else str(self.member.user)


class Attempt(models.Model):
    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="attempt")
    work = models.ForeignKey(Work, models.CASCADE, related_name="attempts")
    received_at = models.DateTimeField()
    # False for practice.
    counts = models.BooleanField()
    # A request that repeats this key is the same attempt, not a new one.
    key = models.CharField(max_length=64, blank=True)
    # What a late penalty leaves of the marks.
    factor = models.FloatField(default=1)
    late_days = models.SmallIntegerField(default=0)
    # Its holdout score has gone out, and stays visible whatever happens to the work.
    opened = models.BooleanField(default=False)
    # It is a model's, and has been examined for flags.
    checked = models.BooleanField(default=False, db_default=False)
    # The id of the attempt that a group sent, if this came with someone who was taken out of that group.
    copy_of = models.BigIntegerField(null=True)

    # From the result. An attempt is spent until its result says otherwise.
    verdict = models.CharField(max_length=20, blank=True)
    spent = models.BooleanField(default=True)
    provisional = models.FloatField(null=True)
    share = models.FloatField(null=True)
    # What `provisional` would be, had a regrade not kept the higher mark from before it.
    regraded_to = models.FloatField(null=True)
    # See `courses.marks.attempt_fields`. Like `share`, a model's measures tell of the holdout.
    mistakes = models.TextField(blank=True)
    measures = models.JSONField(default=dict)

    @property
    def sender_id(self) -> int | None:
        """The user who sent it, which in a group can be any member. None if they have been erased."""
        kind, _, key = self.submission.owner.partition(":")
        return int(key) if kind == "user" else self.work.member.user_id if kind == "team" else None

    @cached_property
    def sender(self) -> User | None:
        return User.objects.filter(pk=self.sender_id or 0).first()

    def on_test_rows(self, metric: str) -> float:
        return self.measures[metric][0]


class ExtensionQuerySet(models.QuerySet["Extension"]):
    def in_force(self) -> Self:
        """Return each member's newest extension to each assignment, unless it is a withdrawal.

        A dropped member's holds only for their group.
        """
        newer = Extension.objects.filter(
            member=OuterRef("member"), assignment=OuterRef("assignment"), pk__gt=OuterRef("pk")
        )
        in_group = Member.objects.filter(pk=OuterRef("member"), seats__team__homework=OuterRef("assignment"))
        held = self.filter(~Exists(newer), models.Q(member__dropped=False) | Exists(in_group))
        return held.exclude(due=None, minutes=None, resit="")


class Extension(models.Model):
    """More time for one student. The newest one holds, and an empty one withdraws the others."""

    class Resit(models.TextChoices):
        NEW = "new", "They may sit again, with a new paper"
        SAME = "same", "They may go on with the same paper and answers"

    member = models.ForeignKey(Member, models.CASCADE, related_name="extensions")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    due = models.DateTimeField(null=True)
    # If `due` had passed when it was granted, the late window stays where it was: it runs from this.
    window_from = models.DateTimeField(null=True)
    # For an exam: in place of its own minutes, and leave to sit it once more.
    minutes = models.IntegerField(null=True)
    resit = models.CharField(max_length=4, choices=Resit, blank=True)
    reason = models.TextField(blank=True)
    # The student had already seen a holdout score, a key or an exam mark of this assignment.
    after_opening = models.BooleanField()
    granted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    granted_at = models.DateTimeField(auto_now_add=True)

    objects = ExtensionQuerySet.as_manager()

    def allows_resit_after(self, started_at: datetime) -> bool:
        """Return whether it gives leave to sit once more than the sitting that began then."""
        return bool(self.resit) and self.granted_at > started_at


class Override(models.Model):
    """A mark that staff set for an assignment. The newest holds, and an empty one lifts the others."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="overrides")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="overrides")
    points = models.FloatField(null=True)
    excused = models.BooleanField(default=False)
    reason = models.TextField()
    set_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    set_at = models.DateTimeField(auto_now_add=True)


class Sitting(models.Model):
    """One student's sitting of an exam."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="sittings", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="sittings")
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    handed_in_at = models.DateTimeField(null=True)
    # The released mark of a sitting that this one replaces. It stands until this one is handed in.
    earlier_mark = models.FloatField(null=True)
    # A later sitting takes this over, and so shows its mark as soon as it is handed in.
    marks_released_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "assignment"], name="one_sitting_an_exam")]
        indexes = [
            models.Index(fields=["ends_at"], condition=models.Q(handed_in_at=None), name="sitting_open"),
            models.Index(
                fields=["assignment"], condition=models.Q(marks_released_at=None), name="sitting_held"
            ),
        ]
