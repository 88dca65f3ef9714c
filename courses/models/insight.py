"""The tables of `courses.insight`."""

from django.db import models

from courses.models.content import Item
from courses.models.work import Attempt


class Comparison(models.Model):
    """The latest search for similar code among an item's submissions."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    made_at = models.DateTimeField()
    # Empty if the worker could not finish.
    programs = models.IntegerField(null=True)


class Match(models.Model):
    """Two submissions for a person to look at. It changes no mark."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="matches")
    first = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    second = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    # As in `grader.similarity.Likeness`.
    share = models.FloatField()
    evidence = models.FloatField()
    holders = models.IntegerField()
    # For each of the two, the spans of its characters that match.
    regions = models.JSONField()
