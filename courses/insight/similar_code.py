"""Looking for similar code among an item's submissions, in a worker."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from django.db.models import F, Max, QuerySet
from django.utils import timezone

from courses.insight.classroom import attempts_on
from courses.models import Attempt, Item
from courses.models.insight import Comparison, Match
from courses.policy.groups import authors_on
from courses.policy.kinds import kind_of
from exercises import queue
from exercises.models import Job, Submission, definition_of
from exercises.starters import starter_code
from grader.results import Unreadable
from grader.runs.programs import read_program
from grader.sandbox import Sandbox
from grader.similarity import Programs, Span

TASK = "compare-code"
MOST_MATCHES = 100


def ask_for_comparison(item: Item) -> None:
    queue.enqueue(TASK, item.pk, f"insight:{item.assignment.course_id}", Job.Priority.BACKGROUND)


def is_comparing(item: Item) -> bool:
    return Job.objects.filter(task=TASK, subject=str(item.pk)).exists()


def compared(item: Item) -> QuerySet[Attempt]:
    """Return each student's submission that counts or, in a competition, their latest."""
    attempts = attempts_on([item])
    if kind_of(item.assignment).has_teams:
        latest = attempts.filter(verdict="graded").values("work").annotate(latest=Max("pk")).values("latest")
        return attempts.filter(pk__in=latest)
    return attempts.filter(pk=F("work__final"))


def source_of(attempt: int) -> str:
    """Return an attempt's source code, or "" for a file of predictions."""
    sent = Submission.objects.only("filename", "small_file", "file").get(pk=attempt)
    try:
        return read_program(sent.filename, sent.content).text
    except Unreadable:
        return ""


def marked_lines(source: str, regions: list[Span]) -> list[list[tuple[str, bool]]]:
    """Return each line as pieces of text, with whether each piece is in a region."""
    edges = [0, *(edge for region in regions for edge in region), len(source)]
    lines: list[list[tuple[str, bool]]] = [[]]
    for index, (start, end) in enumerate(pairwise(edges)):
        for number, text in enumerate(source[start:end].split("\n")):
            if number:
                lines.append([])
            if text:
                lines[-1].append((text, index % 2 == 1))
    return lines if lines[-1] else lines[:-1]


def _given(versions: set[str]) -> Iterator[str]:
    for definition in map(definition_of, versions):
        yield from starter_code(definition)
        yield definition.spec.prompt


def compare(job: Job, sandbox: Sandbox) -> queue.Commit:
    started = timezone.now()
    if not (item := Item.objects.select_related("assignment", "exercise").filter(pk=job.subject).first()):
        return queue.nothing
    rows = compared(item).order_by("pk").values_list("pk", "work__seat__team", "work", "submission__version")
    # Teammates are one author, and so are those who once shared a group's work.
    authors = authors_on(item.pk)
    # One at a time, as a notebook with its outputs can be large.
    entries = [
        (pk, ("team", team) if team else authors.get(work, work), version, source)
        for pk, team, work, version in rows
        if (source := source_of(pk))
    ]
    pks, sources = [entry[0] for entry in entries], [entry[-1] for entry in entries]
    programs = Programs(sources, _given({item.exercise.version_id, *(entry[2] for entry in entries)}))
    pairs = programs.alike([entry[1] for entry in entries])
    matches = [
        Match(
            comparison_id=item.pk,
            first_id=pks[pair.first],
            second_id=pks[pair.second],
            share=pair.share,
            evidence=pair.evidence,
            holders=pair.holders,
            regions=[programs.regions(pair, sources[side]) for side in (pair.first, pair.second)],
        )
        for pair in pairs[:MOST_MATCHES]
    ]
    return lambda: _keep(job, started, len(entries), matches)


def _keep(job: Job, made_at: datetime, programs: int | None, matches: list[Match]) -> None:
    for item in Item.objects.filter(pk=job.subject):
        Comparison.objects.filter(item=item).delete()
        Comparison.objects.create(item=item, made_at=made_at, programs=programs)
        Match.objects.bulk_create(matches)


def give_up(job: Job) -> None:
    _keep(job, timezone.now(), None, [])
