"""A published course. Publishing writes these rows from the course's files, and nothing else does."""

import secrets
import uuid
from functools import cached_property
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils.crypto import get_random_string

from courses.spec.course import RULES, AnyRules
from exercises.definitions import Definition
from exercises.kinds import KINDS
from exercises.models import Blob, Version, definition_of


def new_join_code() -> str:
    # No letters or digits that look alike on a slide.
    return get_random_string(10, "ABCDEFGHJKMNPQRSTUVWXYZ23456789")


def new_secret() -> str:
    return secrets.token_hex(32)


class Course(models.Model):
    slug = models.SlugField(max_length=80, unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    timezone = models.CharField(max_length=64)
    join_code = models.CharField(max_length=20, unique=True, default=new_join_code)
    join_closed = models.BooleanField(default=False)
    # Splits and simulated data are drawn from it. In the database, so that a backup holds it.
    secret = models.CharField(max_length=64, default=new_secret)
    # Changes with every publication, which is how processes know that their outline is stale.
    edition = models.UUIDField(default=uuid.uuid4)
    # False while a course that was made in the browser is only a draft, which students cannot find.
    published = models.BooleanField(default=True)

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Revision(models.Model):
    """The course's files at one time."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="revisions")
    # Each path and its blob.
    manifest = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)


class CourseData(models.Model):
    """Rows that are split once for all the exercises that use them, and stay so when they are mended."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="data")
    key = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="+")


class Published(models.Model):
    slug = models.SlugField(max_length=80, db_index=False)
    title = models.CharField(max_length=200)
    # No longer in the course's files, but kept for the work that was done on it.
    retired = models.BooleanField(default=False)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_%(class)s_a_slug")]


class Lesson(Published):
    course = models.ForeignKey(Course, models.CASCADE, related_name="lessons")
    position = models.IntegerField()
    sections = models.JSONField()
    # The digest of each image that it shows and file that it links to, by path.
    files = models.JSONField()
    blocks = models.JSONField()

    @cached_property
    def url(self) -> str:
        return reverse("lesson", args=[self.course.slug, self.slug])


class Exercise(Published):
    course = models.ForeignKey(Course, models.CASCADE, related_name="exercises")
    kind = models.CharField(max_length=20)
    points = models.FloatField()
    generated = models.BooleanField()
    # Empty unless the exercise is open for practice.
    practice_topic = models.CharField(max_length=200, blank=True)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    data = models.ForeignKey(CourseData, models.RESTRICT, null=True, related_name="exercises")
    # A notebook whose hidden tests' results are locked, and opened, as a holdout is.
    withholds_results = models.BooleanField(default=False)

    @property
    def has_locked_score(self) -> bool:
        return bool(self.data_id) or self.withholds_results

    @property
    def definition(self) -> Definition:
        return definition_of(self.version_id)

    @property
    def is_code(self) -> bool:
        """Whether it is answered with code or a file, which a worker takes, and not as a question is."""
        return KINDS[self.kind].queued

    @property
    def may_have_options(self) -> bool:
        """Whether it is a question with options to pick from. A generated one can differ by variant."""
        if self.generated:
            return self.kind not in ("number", "text", "grid", "essay")
        return not self.is_code and self.definition.spec.has_options


class Assignment(Published):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    kind = models.CharField(max_length=20)
    position = models.IntegerField()
    opens = models.DateTimeField(null=True)
    due = models.DateTimeField(null=True)
    points = models.FloatField()
    # Its entry in course.yaml.
    settings = models.JSONField()

    @cached_property
    def rules(self) -> AnyRules:
        return RULES.validate_python(self.settings)

    @cached_property
    def size(self) -> int:
        """How many exercises each student gets."""
        return sum(pool.draw for pool in self.rules.pools)

    @cached_property
    def url(self) -> str:
        return reverse("assignment", args=[self.course.slug, self.slug])


class Item(models.Model):
    """An exercise's place in an assignment. The items of one pool share a position."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="items")
    position = models.IntegerField()
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "exercise"], name="one_item_an_exercise")
        ]

    @cached_property
    def url(self) -> str:
        return reverse("item", args=[self.assignment.course.slug, self.assignment.slug, self.exercise.slug])
