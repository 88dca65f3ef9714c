"""Deleting the stored files that nothing refers to.

A row refers to a file or a version by holding its digest anywhere in its text, so a new table needs no entry
here. A file is deleted only when two searches, some time apart, have both found it unused: that leaves time
to write the row for a file that was stored just before.
"""

import re
from collections.abc import Collection, Iterator
from datetime import timedelta

from django.apps import apps
from django.db import models, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from exercises import queue
from exercises.models import Blob, BlobPiece, Job, Piece, Submission, Variant, Version
from grader.sandbox import Sandbox

TASK = "free-storage"
GRACE = timedelta(minutes=50)
# Files a transaction, so that no other writer waits for long.
BATCH = 20
_DIGEST = re.compile(r"[0-9a-f]{64}")


def queue_freeing() -> None:
    queue.enqueue(TASK, "site", TASK, Job.Priority.BACKGROUND)


def run(_job: Job, _sandbox: Sandbox) -> queue.Commit:
    # Unlike other tasks it writes as it goes, since every step is safe to repeat.
    free_unused()
    return queue.nothing


def free_unused(grace: timedelta = GRACE) -> None:
    """Delete the files that have been unused for `grace`, and note which others are unused now."""
    now = timezone.now()
    files = dict(Blob.objects.values_list("pk", "unused_since"))
    versions = set(Variant.objects.filter(taken=False).values_list("version", flat=True).distinct())
    used = _digests_in_use()
    for key, since in files.items():
        if since and key in used:
            Blob.objects.filter(pk=key).update(unused_since=None)
    unused = [key for key in files if key not in used]
    for start in range(0, len(unused), BATCH):
        batch = Blob.objects.filter(pk__in=unused[start : start + BATCH])
        batch.filter(unused_since=None).update(unused_since=now)
        _delete(batch.filter(unused_since__lte=now - grace))
    for version in versions - used:
        Variant.objects.filter(version=version, taken=False).only("pk").delete()


def forget(keys: Collection[str]) -> None:
    """Delete these files at once, except any that something still refers to."""
    if keys:
        _delete(Blob.objects.filter(pk__in=set(keys) - _digests_in_use()))


def _delete(files: QuerySet[Blob]) -> None:
    with transaction.atomic():
        keys = list(files.select_for_update().values_list("pk", flat=True))
        pieces = list(BlobPiece.objects.filter(blob__in=keys).values_list("piece", flat=True))
        Blob.objects.filter(pk__in=keys).only("pk").delete()
        shared = BlobPiece.objects.filter(piece=OuterRef("pk"))
        Piece.objects.filter(~Exists(shared), pk__in=pieces).only("pk").delete()


def _digests_in_use() -> set[str]:
    """Return every digest that a row holds, with those that the versions among them name."""
    used: set[str] = set()
    for rows, column in _columns():
        texts = rows.annotate(as_text=Cast(column, models.TextField())).values_list("as_text", flat=True)
        for text in texts.filter(as_text__isnull=False).iterator(200):
            used.update(_DIGEST.findall(text))
    definitions = Version.objects.values_list("definition", flat=True)
    for version in used.intersection(Version.objects.values_list("pk", flat=True)):
        used.update(_DIGEST.findall(definitions.get(pk=version)))
    return used


def _columns() -> Iterator[tuple[QuerySet, str]]:
    """Yield each column that can refer to a file or a version, with the rows in which that counts."""
    yield Variant.objects.filter(taken=True), "version"
    # A result names only its own version's data, and results are most of the database's text.
    yield from ((Submission.objects.all(), column) for column in ("version", "file", "fields"))
    for model in apps.get_models():
        if model not in (Blob, BlobPiece, Piece, Submission, Variant, Version):
            for field in model._meta.concrete_fields:
                is_text = isinstance(field, models.JSONField | models.TextField)
                if is_text or (field.max_length or 0) >= 64 or field.related_model in (Blob, Version):
                    yield model._base_manager.all(), field.attname
