"""The tables of `courses.exams`, beside `Sitting`, on which marks depend."""

from django.db import models

from courses.models.content import Assignment
from courses.models.people import Member
from courses.models.work import Work


class ReplacedSitting(models.Model):
    """A sitting that a later one took the place of. Its works belong to no item, and count for nothing."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="replaced_sittings")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    started_at = models.DateTimeField()
    handed_in_at = models.DateTimeField()
    works = models.ManyToManyField(Work, related_name="replaced_sittings")


class ExamRelease(models.Model):
    """When an exam last closed for everyone, and so gave out the class's marks."""

    exam = models.OneToOneField(Assignment, models.CASCADE, primary_key=True, related_name="+")
    released_at = models.DateTimeField()
