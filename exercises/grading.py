"""Grading an entry. Pages, the worker and the command line all use this one path."""

from random import Random
from typing import Any

from exercises.context import GradingContext, for_exercise
from exercises.definitions import Definition
from exercises.formulas import Formula, draw
from exercises.kinds import Entry
from grader.results import Result, Unreadable
from grader.runs.authors import generate
from grader.sandbox import Sandbox
from grader.sandbox.turns import one_sleep_allowance
from grader.schema import Limits


def grade(
    definition: Definition,
    question: Any,
    entry: Entry,
    context: GradingContext | None = None,
    *,
    hidden: bool = True,
) -> Result:
    kind = definition.kind
    try:
        answer = kind.parse(question, entry)
        if kind.queued and context:
            with one_sleep_allowance():
                result = kind.execute(question, answer, context, hidden=hidden)
        else:
            result = kind.mark(question, answer)
    except Unreadable as error:
        result = Result(verdict="invalid", message=str(error))
    return result.model_copy(update={"max_score": definition.tested_points})


def make_variants(definition: Definition, seeds: list[int], sandbox: Sandbox | None = None) -> list[Any]:
    """Return the question that each seed gives. Only a generator needs the sandbox."""
    kind, spec = definition.kind, definition.spec
    questions = [spec] * len(seeds)
    if isinstance(spec, Formula):
        questions = [draw(spec, seed) for seed in seeds]
    elif definition.has_generator:
        assert sandbox is not None
        sandbox = for_exercise(sandbox, definition)
        made = generate(
            sandbox, spec.generator, definition.files.get(spec.generator), seeds, spec.parameters, Limits()
        )
        if not all(isinstance(question, dict) and question.get("kind") == kind.name for question in made):
            raise Unreadable(
                f"`kind` is {kind.name}, so the generator must return a `{kind.schema.__name__}`."
            )
        questions = [kind.schema.model_validate(question | {"points": spec.points}) for question in made]
    return [kind.variant(question, Random(seed)) for question, seed in zip(questions, seeds, strict=True)]
