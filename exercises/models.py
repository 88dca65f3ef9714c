import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Now

from exercises.caching import MB, SizedCache
from exercises.definitions import Definition
from exercises.folders import Folder, digest
from exercises.kinds import Entry
from exercises.pieces import pieces_of
from grader.results import Result

# A file up to this size is kept whole, in the row that it belongs to.
SMALL_BYTES = 64 << 10


class Blob(models.Model):
    """A file, keyed by the digest of its content. It is in the database because workers share no disk."""

    digest = models.CharField(primary_key=True, max_length=64)
    # Empty if it is kept in pieces.
    content = models.BinaryField()
    # When `exercises.storage` found that nothing refers to it.
    unused_since = models.DateTimeField(null=True)

    @classmethod
    def read(cls, key: str) -> bytes:
        if whole := cls.objects.values_list("content", flat=True).get(pk=key):
            return bytes(whole)
        pieces = BlobPiece.objects.filter(blob=key).order_by("position").values_list("piece__compressed")
        return b"".join(zlib.decompress(compressed) for [compressed] in pieces)

    @classmethod
    def keep(cls, content: bytes) -> str:
        if not cls.keep_stored([key := digest(content)]):
            if len(content) <= SMALL_BYTES:
                Blob.objects.bulk_create([Blob(key, content)], ignore_conflicts=True)
            else:
                _keep_in_pieces(key, content)
        return key

    @classmethod
    def keep_stored(cls, keys: Iterable[str]) -> set[str]:
        """Return which of these files are stored, and keep those from being freed for a while."""
        found = dict(cls.objects.filter(pk__in=keys).values_list("pk", "unused_since"))
        return {
            key
            for key, since in found.items()
            if not since or cls.objects.filter(pk=key).update(unused_since=None)
        }


class Piece(models.Model):
    """A part of one or more large files, keyed by the digest of its content."""

    digest = models.CharField(primary_key=True, max_length=64)
    compressed = models.BinaryField()


class BlobPiece(models.Model):
    blob = models.ForeignKey(Blob, models.CASCADE, related_name="+", db_index=False)
    position = models.IntegerField()
    piece = models.ForeignKey(Piece, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blob", "position"], name="one_piece_a_position")]


def _keep_in_pieces(key: str, content: bytes) -> None:
    in_order = [(digest(piece), piece) for piece in pieces_of(content)]
    pieces = dict(in_order)
    known = Piece.objects.filter(pk__in=pieces).order_by("pk").values_list("pk", flat=True)
    # Compressed before the transaction, for which SQLite's other writers wait.
    new = {name: zlib.compress(pieces[name], 1) for name in pieces.keys() - set(known)}
    with transaction.atomic():
        # Locked, so that none is freed before this file refers to it.
        for name in sorted(pieces.keys() - set(known.select_for_update(no_key=True))):
            compressed = new.get(name) or zlib.compress(pieces[name], 1)
            Piece.objects.bulk_create([Piece(name, compressed)], ignore_conflicts=True)
        Blob.objects.bulk_create([Blob(key, b"")], ignore_conflicts=True)
        places = [BlobPiece(blob_id=key, position=at, piece_id=name) for at, (name, _) in enumerate(in_order)]
        BlobPiece.objects.bulk_create(places, ignore_conflicts=True)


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


def _load_definition(version: str) -> tuple[Definition, int]:
    text = Version.objects.values_list("definition", flat=True).get(pk=version)
    # Its objects take a few times the room of their JSON.
    return Definition.model_validate_json(text), 4 * len(text) + 4096


_definitions = SizedCache(_load_definition, lambda: 64 * MB)


def definition_of(version: str | None) -> Definition:
    return _definitions(version or "")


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
    # What was sent is in one of these two. Use `content`.
    small_file = models.BinaryField(default=b"", db_column="content")
    file = models.ForeignKey(Blob, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["received_at"], condition=~Q(mode="submit"), name="submission_free"),
            models.Index(fields=["finished_at"], condition=Q(verdict="platform_error"), name="our_faults"),
            models.Index(fields=["file"], condition=Q(file__isnull=False), name="submission_file"),
        ]

    @property
    def content(self) -> bytes:
        return Blob.read(self.file_id) if self.file_id else bytes(self.small_file)

    @content.setter
    def content(self, content: bytes) -> None:
        is_small = len(content) <= SMALL_BYTES
        self.small_file, self.file_id = (content, None) if is_small else (b"", Blob.keep(content))

    @property
    def entry(self) -> Entry:
        return Entry(self.fields, self.filename, self.content)

    @cached_property
    def result(self) -> Result | None:
        """Return the whole result, holdout included. `courses` decides how much of it anyone sees."""
        return Result.model_validate_json(self.outcome) if self.outcome else None


class Rendition(models.Model):
    """What a marker sees of one answer in a submission. See `exercises.renditions`."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="renditions", db_index=False)
    # Empty for an upload.
    question = models.TextField(blank=True)
    sections = models.TextField()
    # The name of each picture in the sections: a blob's digest and a suffix.
    pictures = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["submission", "question"], name="rendition_once")]


class Job(models.Model):
    """A waiting or running job. Only this row records it: a broker's message just wakes a worker."""

    class Priority(models.IntegerChoices):
        # A Run or a snippet, and a submission. Each gets a short slice, and becomes `SLOW` if it needs more.
        TRIAL = -2
        SUBMISSION = -1
        # Other work that someone is waiting for. It runs to its end.
        LIVE = 0
        BACKGROUND = 1
        SLOW = 2
        # A call to another server. It uses no sandbox and may wait long, so it takes no slot.
        OUTBOUND = 3
        # Work that grows with the backlog and can wait for its end. It takes a slot that nothing else wants.
        IDLE = 4

    task = models.CharField(max_length=30)
    subject = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    # Owners take turns.
    owner = models.CharField(max_length=100, db_index=True)
    # The jobs of one line run one at a time, in the order in which they came.
    line = models.CharField(max_length=200, db_index=True)
    priority = models.SmallIntegerField(choices=Priority)
    # By the database's clock, which every machine shares.
    queued_at = models.DateTimeField(db_default=Now())
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    tries = models.SmallIntegerField(default=0)
    cancelled = models.BooleanField(default=False)
    # In a slice that was cut short. Cancelling it then costs the attempt.
    has_met_hidden_data = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["priority", "queued_at", "id"], name="job_order")]
        constraints = [
            models.UniqueConstraint(fields=["task", "subject"], name="job_once"),
            models.UniqueConstraint(fields=["line"], condition=Q(lease__isnull=False), name="one_job_a_line"),
        ]


class Worker(models.Model):
    """A worker that has passed its sandbox's self-test and is taking jobs."""

    name = models.CharField(primary_key=True, max_length=300)
    slots = models.SmallIntegerField()
    seen_at = models.DateTimeField()
    # How long its last slow jobs took on average.
    slow_seconds = models.FloatField(null=True)
