"""A course's files as its staff are writing them. Students see only what is published."""

import json
from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from courses.models.content import Course, Revision
from courses.models.people import Member, User


class Draft(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    # Each path and its blob.
    manifest = models.JSONField(default=dict)
    # The last publication that the draft has taken in.
    base = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    # Files, and folders with their slash, that have ever had to do with hidden labels.
    guarded = models.JSONField(default=list)

    @property
    def published(self) -> dict[str, str]:
        return self.base.manifest if self.base else {}


class Edit(models.Model):
    """One step in the history of a draft. A publication is one with no changes."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="edits")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Came from a folder on the command line, not from the browser.
    loaded = models.BooleanField(default=False)
    message = models.CharField(max_length=200)
    # Each path, with its blob before and after. Null stands for no file.
    changes = models.JSONField(default=dict)
    made_at = models.DateTimeField(default=timezone.now)

    @property
    def by(self) -> str:
        return "foldwise load" if self.loaded else str(self.author or "a former member")


class EditorJob(models.Model):
    """A job that an author waits for: a publication, or a preview that runs the course's code."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="editor_jobs")
    # Equal for two jobs that would end alike.
    key = models.CharField(max_length=64, blank=True)
    # Both are JSON, kept as text because an author's code can print what PostgreSQL's JSON refuses.
    arguments_json = models.TextField()
    outcome_json = models.TextField(blank=True)
    progress = models.TextField(blank=True)
    made_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return json.loads(self.arguments_json)

    @cached_property
    def outcome(self) -> dict[str, Any]:
        """Empty until the work has ended."""
        return json.loads(self.outcome_json or "{}")
