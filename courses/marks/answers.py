"""Keeps a row for each different answer that staff mark or adjust. Call these with the member locked."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from courses.marks.summary import update_summary
from courses.models import Attempt, Work
from courses.models.marking import Answer
from courses.models.rows import duplicate
from courses.policy.questions import (
    MARKED_BY_HAND,
    Question,
    automatic_mark,
    digest_of,
    is_locked,
    judged_attempts,
    plain_words,
    whole_digest,
)
from exercises.definitions import Definition
from exercises.folders import digest
from exercises.models import Submission, definition_of
from exercises.starters import with_client_cells_emptied
from grader.notebooks import submission as notebooks
from grader.notebooks.cells import NotebookCell
from grader.results import Result


class SentAnswer(NamedTuple):
    question: str
    digest: str
    likeness: str


def answers_in(submission: Submission, result: Result) -> list[SentAnswer]:
    """Return the answers that staff are to mark. Reading a notebook is slow, so hold no lock."""
    if result.verdict != "graded" or not (result.written_points or result.score is None):
        return []
    definition = definition_of(submission.version_id)
    if definition.header.kind in MARKED_BY_HAND:
        likeness = sent = whole_digest(submission)
        if variant := submission.variant:
            likeness = digest_of(variant.question.prompt, [*map(plain_words, submission.fields.values())])
        return [SentAnswer("", sent, likeness)]
    if not definition.notebook:
        return []
    cells = with_client_cells_emptied(definition.kind.parse(definition.spec, submission.entry))
    return [_sent(answer) for answer in notebooks.written_answers(definition.notebook, cells)]


def _sent(answer: notebooks.WrittenAnswer) -> SentAnswer:
    if answer.blank:
        return SentAnswer(answer.question.name, "", "")
    content = [(cell.source.strip(), cell.output, cell.images, cell.attachments) for cell in answer.cells]
    return SentAnswer(
        answer.question.name, digest(json.dumps(content).encode()), digest_of(*map(_gist, answer.cells))
    )


def _gist(cell: NotebookCell) -> object:
    """Return a cell's words or, for code that has any, its output."""
    if cell.type != "code":
        return plain_words(cell.source), cell.attachments
    return (cell.output.split(), cell.images) if cell.output.strip() or cell.images else cell.source.strip()


def note_answers(work: Work, attempt: int, definition: Definition, answers: Iterable[SentAnswer]) -> None:
    """Store a graded attempt's answers. Update the summary afterwards."""
    counted = set(Attempt.objects.filter(work=work, counts=True).values_list("pk", flat=True))
    if not (work.item_id and attempt in counted):
        return
    rows = {(row.question, row.digest): row for row in work.answers.filter(automatic=False)}
    for name, key, likeness in answers:
        new = Answer(work=work, question=name, digest=key, attempt_id=attempt, last_sent=attempt)
        row = rows.setdefault((name, key), new)
        row.attempt_id = min(row.attempt_id, attempt) if row.attempt_id in counted else attempt
        row.last_sent, row.likeness = max(row.last_sent, attempt), likeness
    written = definition.notebook.written if definition.notebook else []
    weights = {"": 1} | {each.name: each.points / (definition.points or 1) for each in written}
    for row in rows.values():
        row.weight = weights.get(row.question, 0)
        row.save()
    if rows:
        _note_having_answers([work])


def note_automatic_answers(question: Question, works: Iterable[Work]) -> list[Answer]:
    """Return the row for each work's answer to a question that the grader marked, made if need be.

    A work whose mark is still locked, or that has none, is left out.
    """
    open_works = {work.pk: work for work in works if not is_locked(question.item, work)}
    attempts = judged_attempts({key: work.final_id for key, work in open_works.items()})
    stored = Answer.objects.filter(work__in=list(attempts), question=question.name)
    rows, found, new = {(row.work_id, row.digest): row for row in stored}, [], []
    for key, attempt in attempts.items():
        mark = automatic_mark(attempt, question.name)
        if not (row := rows.get((key, mark.digest))):
            row = Answer(
                work_id=key, question=question.name, digest=mark.digest, automatic=question.automatic
            )
            row.attempt_id = row.last_sent = attempt.pk
            row.likeness, row.weight, row.automatic_share = mark.likeness, mark.weight, mark.share
            new.append(row)
        found.append(row)
    Answer.objects.bulk_create(new, 200)
    _note_having_answers([open_works[row.work_id] for row in new])
    return found


def keep_hand_marks(earlier: Work, work: Work) -> None:
    """Give an answer that is handed in unchanged, in a second sitting, the hand mark that it had."""
    if not (earlier.has_answers and (attempt := work.attempts.select_related("submission").last())):
        return
    for row in earlier.answers.filter(digest=whole_digest(attempt.submission), share__isnull=False):
        work.answers.all().delete()
        duplicate(row, work_id=work.pk, attempt_id=attempt.pk, last_sent=attempt.pk)
        _note_having_answers([work])
        update_summary(work)


def _note_having_answers(works: list[Work]) -> None:
    first = [work for work in works if not work.has_answers]
    for work in first:
        work.has_answers = True
    Work.objects.filter(pk__in=[work.pk for work in first]).update(has_answers=True)
