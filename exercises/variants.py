"""Handing out variants. Generated ones are made ahead by a worker, so no request waits for a plot."""

import secrets
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from exercises import queue
from exercises.grading import make_variants
from exercises.models import Job, Variant, Version, definition_of
from grader.results import Unreadable
from grader.sandbox import Sandbox

# Small, so that a batch of costly variants holds a slot only briefly.
BATCH = 6


def stock(version: str) -> QuerySet[Variant]:
    return Variant.objects.filter(version=version, taken=False)


def take(version: str) -> Variant | None:
    """Return a variant that nobody else has, or None while one is being made. Call it in a transaction."""
    return next(iter(take_each([version])), None)


def take_each(versions: list[str]) -> list[Variant]:
    """Return one variant of each version, or none at all."""
    generated = [version for version in versions if definition_of(version).generated]
    found = {version: _next_in_stock(version) for version in generated}
    if None in found.values():
        return []
    Variant.objects.filter(pk__in=[variant.pk for variant in found.values() if variant]).update(taken=True)
    fresh = Variant.objects.bulk_create(
        _made(version, 1, taken=True)[0] for version in versions if version not in generated
    )
    by_version = found | {variant.version_id: variant for variant in fresh}
    return [variant for version in versions if (variant := by_version[version])]


def _next_in_stock(version: str) -> Variant | None:
    first = list(
        stock(version).only("version").order_by("id").select_for_update(skip_locked=True)[: BATCH // 2]
    )
    if len(first) < BATCH // 2:
        order(version, BATCH)
    if not first:
        # Someone is waiting for it now.
        Job.objects.filter(task="stock", subject=version).update(priority=Job.Priority.LIVE)
        transaction.on_commit(queue.wake)
    return next(iter(first), None)


def order(version: str, count: int) -> None:
    """Have the stock filled up to `count`."""
    queue.enqueue("stock", version, f"stock:{version}", Job.Priority.BACKGROUND, count=count)


def generate_alike(version: str, other: str) -> bool:
    """Return whether each seed gives the same generated question in both, as when only a title differs."""
    one, two = (
        (each.generated, each.kind, each.body, each.files, each.given)
        for each in map(definition_of, (version, other))
    )
    return one[0] and one == two


def carry_over(version: str, to: str, *, copy: bool) -> None:
    """Give a version's stock to another that generates alike."""
    if copy:
        Variant.objects.bulk_create(
            (Variant(version_id=to, seed=each.seed, content=each.content) for each in stock(version)), 50
        )
    else:
        stock(version).update(version=to)


def _made(version: str, count: int, sandbox: Sandbox | None = None, *, taken: bool = False) -> list[Variant]:
    seeds = [secrets.randbits(63) for _ in range(count)]
    questions = make_variants(definition_of(version), seeds, sandbox)
    return [
        Variant(version_id=version, seed=seed, taken=taken, content=question.model_dump_json())
        for seed, question in zip(seeds, questions, strict=True)
    ]


def make_batch(job: Job, sandbox: Sandbox) -> queue.Commit:
    try:
        return partial(_store_batch, job, _made(job.subject, BATCH, sandbox))
    except Unreadable as error:
        return partial(note_fault, job, str(error))


def _store_batch(job: Job, variants: list[Variant]) -> None:
    Variant.objects.bulk_create(variants)
    note_fault(job, "")
    if stock(job.subject).count() < job.arguments["count"]:
        order(job.subject, job.arguments["count"])


def note_fault(job: Job, fault: str = "The worker could not run the generator.") -> None:
    Version.objects.filter(pk=job.subject).exclude(fault=fault).update(fault=fault)
