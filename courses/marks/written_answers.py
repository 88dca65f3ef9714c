"""Keeps a row for each different answer that a student has sent to a notebook's written question."""

import json
from collections.abc import Iterable
from dataclasses import replace

from courses.models import Attempt, Work, WrittenAnswer
from exercises.definitions import Definition
from exercises.folders import digest
from exercises.models import Submission, definition_of
from exercises.starters import CELL_PREFIX
from grader.notebooks import submission as notebooks


def answers_in(submission: Submission) -> list[notebooks.WrittenAnswer]:
    """Return the answer to each written question. The submission must have been graded."""
    definition = definition_of(submission.version_id)
    if not (definition.notebook and definition.notebook.written):
        return []
    cells = definition.kind.parse(definition.spec, submission.entry)
    # The cell that submits comes last, so it would pass for part of the last answer.
    cells = [replace(cell, source="") if _is_clients(cell.id, cell.source) else cell for cell in cells]
    return notebooks.written_answers(definition.notebook, cells)


def note_answers(
    work: Work, attempt: int, definition: Definition, answers: Iterable[notebooks.WrittenAnswer]
) -> None:
    """Store a graded attempt's answers. Call this with the member locked, and then update the summary."""
    if not (definition.notebook and Attempt.objects.filter(pk=attempt, counts=True).exists()):
        return
    rows = {(row.question, row.digest): row for row in work.written_answers.all()}
    for answer in answers:
        content = [(cell.source.strip(), cell.output, cell.images, cell.attachments) for cell in answer.cells]
        name, key = answer.question.name, "" if answer.blank else digest(json.dumps(content).encode())
        new = WrittenAnswer(work=work, question=name, digest=key, attempt_id=attempt, last_sent=attempt)
        row = rows.setdefault((name, key), new)
        row.attempt_id, row.last_sent = min(row.attempt_id, attempt), max(row.last_sent, attempt)
    points = {question.name: question.points for question in definition.notebook.written}
    for row in rows.values():
        row.weight = points.get(row.question, 0) / (definition.points or 1)
        row.save()
    if rows and work.written_share is None:
        work.written_share = 0
        work.save(update_fields=["written_share"])


def _is_clients(cell_id: str, source: str) -> bool:
    lines = [line for line in source.splitlines() if line.strip()]
    calls_only = all(line.startswith(("#", "foldwise_client.")) for line in lines)
    return calls_only and (cell_id.startswith(CELL_PREFIX) or "foldwise_client." in source)
