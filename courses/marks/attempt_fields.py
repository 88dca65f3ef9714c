"""What an attempt keeps of its result, so that no page about the whole class has to read results."""

import math
from typing import Any

from grader.results import CaseResult, Result

_STOPPED = {
    "invalid": "A file that could not be read",
    "error": "Stopped with an error",
    "timeout": "Ran out of time",
    "out_of_memory": "Ran out of memory",
}


def attempt_fields(result: Result) -> dict[str, Any]:
    """Return the fields of an attempt that its result decides."""

    def share(points: float | None) -> float | None:
        if points is None or not result.spends_attempt:
            return None
        return points / out_of if (out_of := result.max_score + result.written_points) else 0.0

    # A model, or a notebook that withholds results, has a provisional score. A failed model has none.
    provisional = result.provisional_score if result.rows or result.verdict != "graded" else result.score
    if result.visible_questions is not None:
        provisional = sum(question.earned for question in result.visible_questions)
    return {
        "verdict": result.verdict,
        "spent": result.spends_attempt,
        "provisional": share(provisional),
        "share": share(result.score),
        "mistakes": mistakes_in(result),
        "measures": measures_in(result),
    }


def mistakes_in(result: Result) -> str:
    """Return the mistakes' names, one to a line. None of them comes from the holdout."""
    if result.verdict == "graded":
        names = [
            *(mark.mistake for mark in result.marks),
            *_failed_cases([case for case in result.cases if case.visible], "visible"),
            *_failed_cases([case for case in result.cases if not case.visible], "hidden"),
            *(f"Fails a test of {question.title}" for question in result.questions if question.failures),
            *(f"{goal.label} misses its goal" for goal in result.criteria.get("test", []) if not goal.met),
        ]
    else:
        names = [_STOPPED.get(result.verdict, "")]
    return "\n".join(dict.fromkeys(" ".join(name.replace("\0", "").split()) for name in names if name))


def measures_in(result: Result) -> dict[str, list[float]]:
    """Return, for each criterion of a model, its value on the test rows and on the holdout."""
    holdout = {goal.metric: goal.value for goal in result.criteria.get("holdout", [])}
    return {
        goal.metric: [goal.value, other]
        for goal in result.criteria.get("test", [])
        if goal.value is not None
        and (other := holdout.get(goal.metric)) is not None
        and math.isfinite(goal.value + other)
    }


def _failed_cases(cases: list[CaseResult], kind: str) -> list[str]:
    return [
        f"Fails {kind} case {number}" + (case.hint and f": {case.hint}")
        for number, case in enumerate(cases, 1)
        if case.outcome != "passed"
    ]
