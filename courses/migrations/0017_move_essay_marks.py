"""Move each essay's hand mark out of its result and into a row of its own. Marks that were out stay out."""

import hashlib
import json
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations
from django.db.models import F, Min

WAITING = {"score": None, "message": "Handed in, and waiting to be marked by hand.", "marks": []}


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def move_marks(apps: Any, schema_editor: Any) -> None:
    Answer, Attempt, Work = (apps.get_model("courses", name) for name in ("Answer", "Attempt", "Work"))
    Answer.objects.update(likeness=F("digest"))
    essays = Attempt.objects.filter(
        submission__variant__isnull=False, work__exercise__kind="essay", spent=True
    )
    in_order = essays.select_related("submission__variant").order_by("work", "pk")
    for work, attempts in groupby(in_order.iterator(200), attrgetter("work_id")):
        if answers := answers_of(Answer, [each for each in attempts if is_written(each)]):
            Answer.objects.bulk_create(answers)
            waits = any(each.share is None and not each.superseded for each in answers)
            Work.objects.filter(pk=work, item__isnull=False).update(unmarked=waits)
    Work.objects.filter(pk__in=Answer.objects.values("work")).update(has_answers=True)
    marked = Answer.objects.filter(share__isnull=False, work__item__isnull=False)
    for assignment, first in (
        marked.values_list("work__item__assignment").annotate(Min("marked_at")).order_by()
    ):
        apps.get_model("courses", "HandMarkRelease").objects.create(
            assignment_id=assignment, released_at=first
        )


def is_written(attempt: Any) -> bool:
    """Return False for an empty essay, which keeps the result that it has."""
    return attempt.share is None or bool(attempt.submission.fields.get("answer", "").strip())


def answers_of(Answer: Any, attempts: list[Any]) -> list[Any]:
    """Return a row for each different essay. One that was marked twice keeps the mark that counted."""
    rows: dict[str, Any] = {}
    for attempt in attempts:
        submission, key = attempt.submission, digest_of(attempt.submission.fields)
        words = [" ".join(text.casefold().split()) for text in submission.fields.values()]
        likeness = digest_of(json.loads(submission.variant.content).get("prompt", ""), words)
        new = Answer(work_id=attempt.work_id, digest=key, likeness=likeness, attempt=attempt, weight=1)
        row = rows.setdefault(key, new)
        row.last_sent = attempt.pk
        if attempt.counts and not row.attempt.counts:
            row.attempt = attempt
        if attempt.share is None:
            continue
        result = json.loads(submission.outcome)
        if row.share is None or attempt.share * attempt.factor > row.share * row.attempt.factor:
            row.attempt, row.share, row.marked_at = attempt, attempt.share, submission.finished_at
            row.comment = "".join(mark.get("feedback", "") for mark in result.get("marks", []))
        submission.outcome = json.dumps(result | WAITING)
        submission.save(update_fields=["outcome"])
        attempt.share = attempt.provisional = None
        attempt.save(update_fields=["share", "provisional"])
    best_factor = -1.0
    for row in sorted(rows.values(), key=attrgetter("last_sent"), reverse=True):
        row.superseded = row.attempt.factor <= best_factor or not row.attempt.counts
        best_factor = max(best_factor, row.attempt.factor)
    return list(rows.values())


class Migration(migrations.Migration):
    dependencies = [("courses", "0016_hand_marks")]
    operations = [migrations.RunPython(move_marks)]
