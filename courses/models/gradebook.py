"""The tables of `courses.gradebook`."""

from django.db import models

from courses.models.content import Assignment, Item
from courses.models.people import Member, User
from courses.models.work import Attempt, Work
from exercises.models import Version


class Change(models.Model):
    """Something done to a student's mark or time by anyone but them. It is never edited."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="changes")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+")
    what = models.TextField()
    reason = models.TextField(blank=True)
    # It gives nothing of a mark away, so its student sees it even while an exam's marks are held.
    about_time = models.BooleanField(default=False)
    # The assignment's mark, as it could be seen then: never from a locked holdout.
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    provisional = models.BooleanField(default=False)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)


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
