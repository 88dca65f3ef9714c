"""What question generators share: checked parameters, rejecting unclear variants, and formatting."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import wraps
from itertools import combinations
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from pydantic import ConfigDict, ValidationError, validate_call

from grader.problems import problem_of
from grader.questions import Number, NumberResponse

P = ParamSpec("P")
T = TypeVar("T")

MAX_DRAWS = 2000


class Unclear(Exception):
    """This variant would not make a fair question."""


class Mistake(NamedTuple):
    """The value that a known mistake gives.

    Its feedback shows before the key does, so must not state the key.
    """

    name: str
    value: float
    feedback: str


def require(condition: object) -> None:
    """Throw the variant away unless `condition` holds."""
    if not condition:
        raise Unclear


def redraw(draw: Callable[[], T]) -> T:
    """Return the first result of `draw` that is not thrown away.

    Settle first whatever must stay evenly spread, such as which option is right, and redraw the rest.
    """
    for _ in range(MAX_DRAWS):
        try:
            return draw()
        except Unclear:
            continue
    raise ValueError(f"None of {MAX_DRAWS} variants made a clear question: try other parameters")


def generator(function: Callable[P, T]) -> Callable[P, T]:
    """Check parameters against their annotations, and start again when a variant is thrown away."""
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, defer_build=True))(function)
    known = ", ".join(list(inspect.signature(function).parameters)[1:]) or "none"

    def describe(error: Any) -> str:
        if error["type"] == "unexpected_keyword_argument":
            return f"there is no parameter `{error['loc'][0]}` (its parameters: {known})"
        return f"`{error['loc'][0]}`: {problem_of(error)}, got {error['input']!r}"

    @wraps(function)
    def generate(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return redraw(lambda: checked(*args, **kwargs))
        except ValidationError as error:
            # Any other title is that of a question that the function built wrongly.
            if error.title not in (function.__name__, function.__qualname__):
                raise
            raise ValueError(f"{function.__name__}: {'; '.join(map(describe, error.errors()))}") from None

    return generate


def number(
    answer: float,
    mistakes: Iterable[Mistake] = (),
    *,
    prompt: str,
    decimals: int = 3,
    steps: int = 1,
    by_hand: float | None = None,
    **rest: Any,
) -> Number:
    """Return a number question, or reject the variant if a mistake is too close to the key or to another.

    It is also rejected if `by_hand`, the result of rounding at every step, would be marked wrong.
    """
    mistakes = list(mistakes)
    unit = 10.0**-decimals
    values = [answer, *(mistake.value for mistake in mistakes)]
    require(all(abs(a - b) > (steps + 1) * unit for a, b in combinations(values, 2)))
    require(by_hand is None or abs(by_hand - answer) <= steps * unit / 2)
    return Number(
        prompt=prompt,
        answer=answer,
        decimals=decimals,
        steps=steps,
        responses=[NumberResponse(mistake=m.name, value=m.value, feedback=m.feedback) for m in mistakes],
        **rest,
    )


def pick(rng: np.random.Generator, items: Sequence[T]) -> T:
    """Return one of `items` unchanged. `rng.choice` would turn it into a NumPy value."""
    return items[int(rng.integers(len(items)))]


def sample(rng: np.random.Generator, items: Sequence[T], count: int) -> list[T]:
    """Return `count` different items, in a random order."""
    return [items[index] for index in rng.choice(len(items), count, replace=False)]


def fixed(value: float, decimals: int = 3) -> str:
    """Format a number with halves rounded up: 0.625 becomes 0.63, where Python's formatting gives 0.62."""
    rounded = Decimal(f"{value:.12f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400))
    return f"{rounded + 0:f}"


def markdown_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)
