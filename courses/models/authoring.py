"""A course's files as its staff are writing them. Students see only what is published."""

from django.db import models

from courses.models.content import Course, Revision
from courses.models.people import User


class Draft(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    # Each path and its blob.
    manifest = models.JSONField(default=dict)
    # The last publication that the draft has taken in.
    base = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    # Files, and folders with their slash, that have ever had to do with hidden labels.
    guarded = models.JSONField(default=list)


class Edit(models.Model):
    """One step in the history of a draft."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="edits")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Came from a folder on the command line, not from the browser.
    loaded = models.BooleanField(default=False)
    message = models.CharField(max_length=200)
    # Each path, with its blob before and after. Null stands for no file.
    changes = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)


class Errand(models.Model):
    """Work that an editor waits for: a publication, or a preview that runs the course's code."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="errands")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    task = models.CharField(max_length=30)
    # The files to work on, as they were when the work was asked for.
    manifest = models.JSONField()
    arguments = models.JSONField(default=dict)
    progress = models.TextField(blank=True)
    # Null until the work has ended.
    outcome = models.JSONField(null=True)
    made_at = models.DateTimeField(auto_now_add=True)
