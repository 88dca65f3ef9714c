from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from exercises.definitions import Definition
from exercises.folders import Folder, digest
from exercises.kinds import Entry
from grader.results import Result


class Blob(models.Model):
    """A file, keyed by the digest of its content. It is in the database because workers share no disk."""

    digest = models.CharField(primary_key=True, max_length=64)
    content = models.BinaryField()

    @classmethod
    def read(cls, key: str) -> bytes:
        return bytes(cls.objects.values_list("content", flat=True).get(pk=key))

    @classmethod
    def keep(cls, content: bytes) -> str:
        if not cls.objects.filter(pk=(key := digest(content))).exists():
            Blob.objects.bulk_create([Blob(key, content)], ignore_conflicts=True)
        return key


def stored(manifest: Mapping[str, str]) -> Folder:
    """Return the folder whose files are these blobs."""
    return Folder(manifest, lambda path: Blob.read(manifest[path]))


class Version(models.Model):
    """An exercise as it stood at one time. Its key is its digest, so it never changes."""

    digest = models.CharField(primary_key=True, max_length=64)
    # Why the generator's last batch failed, if it did.
    fault = models.TextField(blank=True)
    definition = models.TextField()

    @classmethod
    def keep(cls, definition: Definition) -> str:
        version = Version(definition.digest, definition=definition.model_dump_json())
        Version.objects.bulk_create([version], ignore_conflicts=True)
        return version.pk


@lru_cache(maxsize=2048)
def definition_of(version: str) -> Definition:
    return Definition.model_validate_json(
        Version.objects.values_list("definition", flat=True).get(pk=version)
    )


class Variant(models.Model):
    """A question as one student gets it. Generated ones wait in stock until they are taken."""

    version = models.ForeignKey(Version, models.PROTECT, db_index=False)
    seed = models.BigIntegerField()
    taken = models.BooleanField(default=False)
    content = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["version", "id"], condition=Q(taken=False), name="variant_stock")]

    @cached_property
    def question(self) -> Any:
        return definition_of(self.version_id).kind.schema.model_validate_json(self.content)


class Submission(models.Model):
    class Mode(models.TextChoices):
        SUBMIT = "submit"
        # Trial runs, which cost no attempt, use nothing hidden and are soon deleted.
        RUN = "run"
        SNIPPET = "snippet"

    owner = models.CharField(max_length=100)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.SUBMIT)
    version = models.ForeignKey(Version, models.PROTECT, null=True, db_index=False)
    variant = models.ForeignKey(Variant, models.PROTECT, null=True, db_index=False)
    received_at = models.DateTimeField()
    # Both empty until there is a result.
    finished_at = models.DateTimeField(null=True)
    verdict = models.CharField(max_length=20, blank=True)
    filename = models.CharField(max_length=255, blank=True)
    fields = models.JSONField(default=dict)
    outcome = models.TextField(blank=True)
    predictions = models.BinaryField(default=b"")
    content = models.BinaryField(default=b"")

    class Meta:
        indexes = [
            models.Index(fields=["received_at"], condition=~Q(mode="submit"), name="submission_free"),
            models.Index(fields=["finished_at"], condition=Q(verdict="platform_error"), name="our_faults"),
        ]

    @property
    def entry(self) -> Entry:
        return Entry(self.fields, self.filename, bytes(self.content))

    @cached_property
    def result(self) -> Result | None:
        """Return the whole result, holdout included. `courses` decides how much of it anyone sees."""
        return Result.model_validate_json(self.outcome) if self.outcome else None


class Job(models.Model):
    """A waiting or running job. Only this row records it: a broker's message just wakes a worker."""

    class Priority(models.IntegerChoices):
        LIVE = 0
        BACKGROUND = 1

    task = models.CharField(max_length=30)
    subject = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    owner = models.CharField(max_length=100, db_index=True)
    priority = models.SmallIntegerField(choices=Priority)
    # By the database's clock, which every machine shares.
    queued_at = models.DateTimeField(db_default=Now())
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    tries = models.SmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["priority", "queued_at", "id"], name="job_order")]
        constraints = [
            models.UniqueConstraint(fields=["task", "subject"], name="job_once"),
            models.UniqueConstraint(fields=["owner"], condition=Q(lease__isnull=False), name="one_slot_each"),
        ]


class Worker(models.Model):
    """A worker that has passed its sandbox's self-test and is taking jobs."""

    name = models.CharField(primary_key=True, max_length=300)
    slots = models.SmallIntegerField()
    seen_at = models.DateTimeField()
