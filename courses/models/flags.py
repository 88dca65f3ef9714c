"""Signs that a model's submission was copied, or looked its answers up."""

from typing import Self

from django.db import models

from courses.models.content import Item
from courses.models.people import User
from courses.models.work import Attempt


class FlagQuerySet(models.QuerySet["Flag"]):
    def open(self) -> Self:
        """Return those that are not dismissed, and have work that is neither zeroed nor disqualified."""
        undecided = Attempt.objects.filter(work__zeroed=False).exclude(team_entry__team__disqualified__gt="")
        return self.filter(models.Exists(undecided.filter(flags=models.OuterRef("pk"))), dismissed_at=None)


class Flag(models.Model):
    """Something for staff to look into. It changes no mark, and students never see it."""

    class Kind(models.TextChoices):
        ALIKE = "alike", "Near-identical predictions"
        LOOKUP = "lookup", "Scores well on shuffled labels"
        AHEAD = "ahead", "Too good to be true"
        SOLUTION = "solution", "Matches the solution"

    item = models.ForeignKey(Item, models.CASCADE, related_name="flags")
    kind = models.CharField(max_length=10, choices=Kind)
    # A sentence, with no score in it that is withheld.
    evidence = models.TextField(default="")
    attempts = models.ManyToManyField(Attempt, related_name="flags")
    dismissed_at = models.DateTimeField(null=True)
    dismissed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    objects = FlagQuerySet.as_manager()
