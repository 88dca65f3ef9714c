"""The tables of `courses.gradebook`."""

from django.db import models

from courses.models.content import Assignment, Item
from courses.models.people import Member, User
from courses.models.work import Attempt, Work
from exercises.models import Version
from exercises.templatetags.markup import points


class Change(models.Model):
    """An entry in the record: something done to a student's mark or access. It is never edited."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="changes")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+")
    what = models.TextField()
    reason = models.TextField(blank=True)
    # It gives nothing of a mark away, so its student sees it even while an exam's marks are held.
    about_time = models.BooleanField(default=False)
    # It is about a hand mark that was held, and `before` and `after` are that question's points.
    staff_only = models.BooleanField(default=False, db_default=False)
    # The assignment's mark, as it could be seen then: never from a locked holdout.
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    # The points of it that counted.
    out_of_before = models.FloatField(null=True)
    out_of_after = models.FloatField(null=True)
    provisional = models.BooleanField(default=False)
    # `after` and `total_after` hold a holdout's score that was locked until then.
    opens_holdout = models.BooleanField(default=False)
    # The course's total in percent, and its letter, if either moved.
    total_before = models.FloatField(null=True)
    total_after = models.FloatField(null=True)
    letter_before = models.TextField(blank=True)
    letter_after = models.TextField(blank=True)
    # See `courses.policy.access_text`. Both are empty unless it changed.
    access_before = models.TextField(blank=True)
    access_after = models.TextField(blank=True)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)

    @property
    def moves_mark(self) -> bool:
        return (self.before, self.out_of_before) != (self.after, self.out_of_after)

    @property
    def falls(self) -> bool:
        """Whether the mark or the total is lower than before."""
        pairs = (self.before, self.after), (self.total_before, self.total_after)
        return any(old is not None and new is not None and new < old for old, new in pairs)

    @property
    def mark_text(self) -> str:
        """How the mark moved, each side with the points that counted if those differ."""
        marks = (self.before, self.out_of_before), (self.after, self.out_of_after)
        rescaled = self.out_of_before and self.out_of_after and self.out_of_before != self.out_of_after
        return " → ".join(points(mark) + (f" / {points(of)}" if rescaled else "") for mark, of in marks)

    @property
    def total_text(self) -> str:
        """How the total moved, or "" if it did not."""
        totals = (self.total_before, self.letter_before), (self.total_after, self.letter_after)
        written = ("–" if total is None else f"{points(total)}% {letter}".strip() for total, letter in totals)
        return " → ".join(written) if totals[0] != totals[1] else ""


class Regrade(models.Model):
    """Marking an item's work again. A publication offers it, then an instructor previews and applies it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="regrades")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    previewed = models.BooleanField(default=False)
    # The instructor vouches that other words still ask the same question.
    reworded = models.BooleanField(default=False)
    never_lower = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    applied_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    applied_at = models.DateTimeField(null=True)


class RegradedWork(models.Model):
    """One student's part in a regrade."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        APPLIED = "applied"
        REFUSED = "refused"

    regrade = models.ForeignKey(Regrade, models.CASCADE, related_name="rows")
    work = models.ForeignKey(Work, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    refusal = models.TextField(blank=True)
    # The content of their variant on the new version.
    question = models.TextField(blank=True)


class OtherResult(models.Model):
    """An attempt's new result until the regrade is applied, and from then on the one that it replaced."""

    row = models.ForeignKey(RegradedWork, models.CASCADE, related_name="results")
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    provisional = models.FloatField(null=True)
    share = models.FloatField(null=True)
    outcome = models.TextField()
    predictions = models.BinaryField(default=b"")
