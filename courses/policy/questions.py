"""The questions of an exercise that can have a hand mark, and what tells their answers apart."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q

from courses.models import Attempt, Item, Work
from courses.policy.kinds import kind_of
from exercises.folders import digest
from exercises.models import Submission, definition_of
from exercises.templatetags.markup import points
from grader.results import CRASHED

MARKED_BY_HAND = ("essay", "file")


class Question(NamedTuple):
    """A notebook's question or, with no name, a whole exercise."""

    item: Item
    name: str
    points: float
    # The grader marks it, and staff only adjust that.
    automatic: bool
    # The name as people read it.
    label: str = ""

    @property
    def title(self) -> str:
        return self.item.exercise.title + (self.label and f": {self.label}")

    def share_of(self, earned: float) -> float:
        return earned / self.points if self.points else 1

    def mark_text(self, share: float) -> str:
        return f"{points(share * self.points)} of {points(self.points)}"


def questions_of(item: Item) -> dict[str, Question]:
    """Return the item's questions by name. A competition has none, as its marks follow its board."""
    exercise = item.exercise
    if kind_of(item.assignment).has_teams:
        return {}
    if exercise.kind == "notebook" and (notebook := exercise.definition.notebook):
        found = (
            Question(item, each.name, each.points, not each.written, each.title)
            for each in notebook.questions
        )
        return {question.name: question for question in found if question.points}
    return {"": Question(item, "", exercise.points, exercise.kind not in MARKED_BY_HAND)}


def digest_of(*parts: object) -> str:
    return digest(json.dumps(parts, sort_keys=True).encode())


def whole_digest(submission: Submission) -> str:
    """Return a digest of what was typed or uploaded."""
    return (
        digest_of(submission.fields)
        if submission.variant_id
        else submission.file_id or digest(submission.content)
    )


def plain_words(text: str) -> str:
    """Return the text without the differences of case and spacing that no marker would notice."""
    return " ".join(text.casefold().split())


def is_locked(item: Item, work: Work) -> bool:
    """Return whether the work's automatic mark is still kept from everyone."""
    can_be_locked = item.exercise.has_locked_score and not kind_of(item.assignment).has_sittings
    return bool(can_be_locked and work.final_id and not work.holdout_opened_at)


def judged_attempts(finals: Mapping[int, int | None]) -> dict[int, Attempt]:
    """Return by work the attempt that its automatic mark comes from: its final, or else its last failure."""
    failed = Q(
        work__in=[work for work, final in finals.items() if not final],
        verdict__in=(*CRASHED, "invalid"),
        spent=True,
    )
    attempts = Attempt.objects.filter(Q(pk__in=list(filter(None, finals.values()))) | failed, counts=True)
    loaded = attempts.select_related("submission").defer("submission__predictions").order_by("pk")
    return {attempt.work_id: attempt for attempt in loaded}


class AutomaticMark(NamedTuple):
    """What the grader made of one question in one attempt. The shares are of the question's points."""

    digest: str
    likeness: str
    weight: float
    share: float
    provisional: float


def automatic_mark(attempt: Attempt, name: str) -> AutomaticMark:
    submission, share = attempt.submission, attempt.share or 0
    definition, result = definition_of(submission.version_id), submission.result
    assert result is not None
    if not name:
        read = [(mark.field, sorted(mark.read_as.split("; "))) for mark in result.marks if mark.read_as]
        if not submission.variant_id:
            given: object = result.verdict != "graded" and result.message
        elif definition.generated:
            # Each student had other numbers, so only a named slip makes two answers alike.
            given = attempt.mistakes or attempt.pk
        else:
            given = read or attempt.pk
        likeness = digest_of(round(share, 9), attempt.mistakes, given)
        return AutomaticMark(whole_digest(submission), likeness, 1, share, attempt.provisional or 0)
    tested = definition.notebook.questions if definition.notebook else []
    worth = sum(each.points for each in tested if each.name == name and not each.written)
    graded = [each for each in result.questions if each.name == name]
    shown = [each for each in result.visible_questions or result.questions if each.name == name]
    outcomes = digest_of([test.outcome for each in graded for test in each.tests])
    share, provisional = (sum(each.earned for each in found) / (worth or 1) for found in (graded, shown))
    return AutomaticMark(outcomes, outcomes, worth / (definition.points or 1), share, provisional)
