"""The class's answers to a fixed question.

Strong students agreeing on another answer suggests a wrong key.
"""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from courses.insight.difficulty import Figures
from exercises.models import Submission
from grader.results import Result

SHOWN = 8
# Their answers are one value, which reads the same in every student's variant.
_KINDS = ("choice", "choices", "number", "text", "ordering")


class Answer(NamedTuple):
    text: str
    share: float
    students: int
    # How those students did on the rest of the assignment.
    rest: float | None


def commonest_answers(figures: Figures) -> list[Answer]:
    """Return the most common first answers.

    Generated questions have none, as their answers are not comparable.
    """
    exercise = figures.item.exercise
    if exercise.generated or exercise.kind not in _KINDS:
        return []
    members = {first.attempt: member for member, first in figures.first.items()}
    givers = defaultdict(list)
    for pk, outcome in Submission.objects.filter(pk__in=list(members)).values_list("pk", "outcome"):
        marks = Result.model_validate_json(outcome).marks
        text = marks[0].read_as if marks else ""
        if exercise.kind == "choices":
            # Each variant has the options in an order of its own.
            text = "; ".join(sorted(text.split("; ")))
        givers[text, figures.first[members[pk]].share].append(members[pk])
    answers = []
    for (text, share), group in sorted(givers.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:SHOWN]:
        rests = [figures.rest[member] for member in group if member in figures.rest]
        answers.append(Answer(text, share, len(group), fmean(rests) if rests else None))
    return answers
