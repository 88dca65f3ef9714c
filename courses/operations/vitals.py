"""The figures that `/health` and the operator's page share. They name no machine, course or person."""

import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Max, Min, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from courses.models import Exercise
from courses.models.operations import Machine
from courses.operations import machines
from exercises.models import Job, Submission, Version
from exercises.queue import UNWATCHED, live_workers
from exercises.submissions import MAX_UPLOAD_MB

RECENT = timedelta(days=7)


def platform_errors() -> QuerySet[Submission]:
    return Submission.objects.filter(verdict="platform_error", finished_at__gt=timezone.now() - RECENT)


def failing_generators() -> QuerySet[Exercise]:
    return Exercise.objects.filter(version__in=Version.objects.filter(fault__gt=""), retired=False)


def vitals() -> dict[str, Any]:
    slots = list(live_workers().values_list("slots", flat=True))
    free_mb = shutil.disk_usage(settings.DATA_DIR).free >> 20
    return {
        # SQLite writes an upload twice: to its journal, and then in place.
        "status": "ok" if free_mb > 2 * MAX_UPLOAD_MB else "disk full",
        "workers": len(slots),
        "slots": sum(slots),
        "sandbox": _sandbox(graded=bool(slots)),
        "queue": queue_figures(),
        "faults": {"platform_errors": platform_errors().count(), "generators": failing_generators().count()},
    }


def _sandbox(*, graded: bool) -> str:
    """Return the worst of the workers' states."""
    states = list(machines.present().filter(role=Machine.Role.WORKER).values_list("refusal", "confined"))
    if any(refusal for refusal, _ in states):
        return "failed"
    if not graded:
        return "no worker"
    return "ok" if all(confined for _, confined in states) else "unconfined"


def queue_figures() -> dict[str, Any]:
    live = Q(lease=None) & ~Q(priority__in=UNWATCHED)
    found = Job.objects.aggregate(
        waiting=Count("pk", filter=live),
        background=Count("pk", filter=Q(lease=None) & ~live),
        running=Count("lease"),
        oldest=Min("queued_at", filter=live),
        now=Max(Now()),
    )
    oldest, now = found.pop("oldest"), found.pop("now")
    return found | {"oldest_seconds": round(max(0, (now - oldest).total_seconds()), 1) if oldest else 0}
