"""An answer, and what it is marked against, as a marker's pages show them."""

from typing import Any

from courses.models.marking import Answer
from courses.policy.kinds import kind_of
from courses.policy.questions import Question
from courses.web.assignments.code_context import source_of
from exercises.kinds.base import Entry
from exercises.kinds.questions.sheet import figures
from exercises.models import Submission, definition_of
from exercises.notebook_display import shown_solution


def submission_of(answer: Answer) -> Submission:
    """Return the submission, without the parts that can be large unless its result is to be shown."""
    unused = ("predictions", "small_file", *(() if answer.automatic else ("outcome",)))
    return Submission.objects.select_related("variant").defer(*unused).get(pk=answer.attempt_id)


def shown_answer(question: Question, answer: Answer, submission: Submission) -> dict[str, Any]:
    """Return the context of marking/answer_body.html."""
    shown: dict[str, Any] = {"submission": submission, "answer": answer}
    if not (question.automatic and (result := submission.result)):
        return shown
    definition = definition_of(submission.version_id)
    if variant := submission.variant:
        entry = Entry(submission.fields)
        return shown | {"sheet": definition.kind.form(variant.question, entry, f"a{answer.pk}", result)}
    if not (answer.attempt.opened or kind_of(question.item.assignment).has_sittings):
        result = result.without("holdout")
    if question.name:
        return shown | {"tested": [each for each in result.questions if each.name == question.name]}
    return shown | {
        "result": result,
        "report": definition.kind.explain(definition.spec, result),
        "source": source_of(submission),
    }


def prompt_and_solution(question: Question, submission: Submission) -> dict[str, Any]:
    definition = question.item.exercise.definition
    if question.name and definition.notebook:
        [prompt] = (each.prompt for each in definition.notebook.questions if each.name == question.name)
        return {"prompt": prompt, "solution_cells": shown_solution(definition, question.name)}
    if not (variant := submission.variant):
        return {"prompt": definition.spec.prompt, "solution": getattr(definition.spec, "solution", "")}
    if question.automatic:
        return {"key": definition_of(variant.version_id).kind.explain(variant.question, None)}
    asked = variant.question
    return {"prompt": asked.prompt, "figures": figures(asked.figures), "solution": asked.solution}
