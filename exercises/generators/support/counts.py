"""Questions whose answer is a count."""

from typing import Any

from grader.generating import Mistake
from grader.questions import Number, NumberResponse


def count(answer: int, *mistakes: Mistake, **rest: Any) -> Number:
    """Return a question that needs an exact whole number, so that a mistake next to it can be told apart."""
    responses = [NumberResponse(mistake=m.name, value=m.value, feedback=m.feedback) for m in mistakes]
    return Number(answer=answer, decimals=0, tolerance=0, responses=responses, **rest)
