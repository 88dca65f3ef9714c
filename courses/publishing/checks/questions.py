"""Checks of ready-made and generated questions against their kind's rules."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from courses.publishing.checks.cautions import caution
from exercises.faults import Fault
from exercises.grading import make_variants
from exercises.reading import Source
from grader.results import Unreadable
from grader.sandbox import Sandbox

# The library's generators have their own tests. So only their parameters need several seeds, and without
# parameters one seed checks the kind.
SEEDS_WITH_PARAMETERS = 12
OWN_SEEDS = 60
# No more variants than a site makes under one time limit.
BATCH = 6


def ready_made(source: Source) -> Iterator[Fault]:
    """Yield a ready-made question's warnings. Its errors were found when it was read."""
    kind: Any = source.definition.kind
    yield from (caution(source.fault([], message)) for message in kind.cautions(source.definition.spec))


def drawn(source: Source) -> Iterator[Fault]:
    """Draw a formula question many times. Yield a draw that fails, or warn of what spoils some of them."""
    kind: Any = source.definition.kind
    try:
        questions = make_variants(source.definition, list(range(OWN_SEEDS)))
    except Unreadable as error:
        yield source.fault(["values"], f"{error} Loosen `require`, or narrow the ranges.")
        return
    problems = Counter(problem for question in questions for problem in set(kind.problems(question)))
    for problem, count in problems.items():
        message = f"In {count} of {OWN_SEEDS} draws: {problem} Rule those out with `require`."
        yield source.fault([], problem) if count == OWN_SEEDS else caution(source.fault([], message))
    if (
        len({question.prompt for question in questions})
        == 1
        < len({question.answer for question in questions})
    ):
        yield source.fault(
            ["prompt"], "The answer varies, but the prompt shows no value. Write one as [[name]]."
        )


def recipe(source: Source) -> str:
    """Return a key that is equal for exercises that make the same questions."""
    definition, spec = source.definition, source.definition.spec
    origin = definition.files.get(spec.generator, spec.generator)
    return json.dumps([definition.header.kind, origin, spec.parameters, definition.given], sort_keys=True)


def generated(twins: list[Source], sandbox: Sandbox) -> Iterator[Fault]:
    """Try one generator, and report its first faulty variant at every exercise that uses it."""
    definition = twins[0].definition
    kind: Any = definition.kind
    own = definition.spec.generator in definition.files

    def at_each(seed: int, messages: list[str]) -> list[Fault]:
        return [
            source.fault(["generator"], f"With seed {seed}: {message}")
            for source in twins
            for message in messages
        ]

    cautions: list[Fault] = []
    seeds = range(OWN_SEEDS if own else SEEDS_WITH_PARAMETERS if definition.spec.parameters else 1)
    for start in seeds[::BATCH]:
        try:
            questions = make_variants(definition, list(seeds[start : start + BATCH]), sandbox)
        except (Unreadable, ValidationError) as error:
            for source in twins:
                path = source.path(source.definition.spec.generator)
                yield Fault.traced(path, str(error)) if own else source.fault(["generator"], error)
            return
        for seed, question in enumerate(questions, start):
            if problems := kind.problems(question):
                yield from at_each(seed, problems)
                return
            cautions = cautions or at_each(seed, kind.cautions(question))
    yield from map(caution, cautions)
