"""A number question with values drawn afresh for each student, and formulas over them.

The formulas are parsed by `exercises.arithmetic`, as students' answers are. No code runs.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_CEILING, Context, Decimal, localcontext
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Any, Literal

from pydantic import Field

from exercises.arithmetic import NAME, RESERVED, evaluate, written
from exercises.documents import Location, suggestion
from grader.generating import fixed
from grader.questions import Number, Question, Response
from grader.results import Unreadable

MAX_DRAWS = 300
ANSWER = "answer"
_WORDS = {"to", "by", "or", ANSWER}
_PLACE = re.compile(rf"\[\[ *({NAME.pattern}) *\]\]")
# A name, but not the e of 1e3.
_NAME_IN_FORMULA = re.compile(rf"\d\.?[eE][-+]?\d+|({NAME.pattern})")
_RANGE = re.compile(r"(.+?) to (.+?)(?: by (.+))?")
_SIGN = re.compile(r"(<=|>=|!=|==?|[<>≤≥≠])")
_TEXTS = ("prompt", "unit", "feedback", "responses", "solution")


class FormulaResponse(Response):
    formula: str
    """What this mistake gives."""


class Formula(Question):
    """A number question in which each student gets their own values."""

    kind: Literal["number"] = "number"
    prompt: str
    """Write `[[name]]` where a value goes, here and in the feedback and the solution."""
    values: dict[str, str] = Field(min_length=1, max_length=30)
    """Each is a range such as `10 to 50` or `0.5 to 2 by 0.25`, a choice such as `3 or 5 or 7`, or a formula.
    Any of them can use the other names, as in `1 to n - 1`."""
    formula: str
    """The answer, from those names and + - * / ^ ( ), sqrt, exp, ln, log2, log10, abs, min and max."""
    require: list[str] = Field([], max_length=20)
    """Conditions such as `a > b` or `a != b`. The values are drawn again until all hold."""
    decimals: int | None = Field(None, ge=0, le=12)
    """Right within half a unit of this decimal place. With neither this nor `tolerance`, to three significant
    figures."""
    tolerance: float | None = Field(None, ge=0)
    """Right within this distance."""
    steps: int = Field(1, ge=1)
    """How many values may be rounded on the way; each widens the tolerance by half a unit."""
    unit: str = ""
    responses: list[FormulaResponse] = Field([], max_length=20)
    solution: str = ""
    """The worked solution, shown with the key. Here `[[answer]]` is the key."""


def faults(question: Formula) -> Iterator[tuple[Location, str]]:
    """Yield each name that is misused, with where it stands."""
    for name in question.values:
        if not NAME.fullmatch(name):
            yield (
                ["values", name],
                f"The name “{name}” must be a letter, then letters, digits or underscores.",
            )
        elif name.lower() in RESERVED | _WORDS:
            yield ["values", name], f"The name “{name}” already has a meaning in formulas. Choose another."
    for at, formula in _formulas(question):
        for name in _names_in(formula):
            if name not in question.values and name.lower() not in RESERVED | _WORDS - {ANSWER}:
                yield at, f"“{name}” is not among the values.{suggestion(name, question.values)}"
    for key, texts in question.model_dump(include=set(_TEXTS)).items():
        for name in dict.fromkeys(_PLACE.findall(str(texts))):
            if name == ANSWER and key != "solution":
                yield [key], "Only the solution can show [[answer]]: students see this before the key."
            elif name not in (*question.values, ANSWER):
                yield [key], f"[[{name}]] is not among the values.{suggestion(name, question.values)}"
    for index, condition in enumerate(question.require):
        if not _SIGN.search(condition):
            yield ["require", index], f"“{condition}” needs one of <, <=, >, >=, = and !=."
    try:
        _in_order(question)
    except CycleError as error:
        yield ["values"], f"These values depend on each other in a circle: {', '.join(error.args[1][1:])}."


def draw(question: Formula, seed: int) -> Number:
    """Return the question that a seed gives, or raise `Unreadable`.

    Each name has its own draws, so a mended formula or an added value leaves the others as they were.
    """
    streams, failure = {name: Random(f"{seed} {name}") for name in _in_order(question)}, ""
    for _ in range(MAX_DRAWS):
        known: dict[str, float] = {}
        try:
            for name, rng in streams.items():
                known[name] = _drawn(question.values[name], known, rng)
            if unmet := [condition for condition in question.require if not _holds(condition, known)]:
                raise Unreadable(f"“{unmet[0]}” did not hold.")
            return _filled_in(question, known)
        except Unreadable as error:
            failure = str(error)
    raise Unreadable(f"None of {MAX_DRAWS} draws made a question. In the last: {failure}")


def _formulas(question: Formula) -> Iterator[tuple[Location, str]]:
    yield ["formula"], question.formula
    for name, formula in question.values.items():
        yield ["values", name], formula
    for index, formula in enumerate(question.require):
        yield ["require", index], formula
    for index, response in enumerate(question.responses):
        yield ["responses", index, "formula"], response.formula


def _names_in(formula: str) -> list[str]:
    return list(dict.fromkeys(filter(None, _NAME_IN_FORMULA.findall(formula))))


def _in_order(question: Formula) -> list[str]:
    """Return the names, each after those that it uses."""
    uses = {name: question.values.keys() & _names_in(formula) for name, formula in question.values.items()}
    return list(TopologicalSorter(uses).static_order())


def _value(formula: str, known: dict[str, float]) -> float:
    try:
        return evaluate(formula, names=known)
    except Unreadable as error:
        raise Unreadable(f"“{formula.strip():.80}”: {error}") from None


def _drawn(recipe: str, known: dict[str, float], rng: Random) -> float:
    recipe = rng.choice(" ".join(recipe.split()).split(" or "))
    if not (found := _RANGE.fullmatch(recipe)):
        return _value(recipe, known)
    # With no step, 0.50 to 2 goes by hundredths, and ends that are formulas by whole numbers.
    decimals = [re.fullmatch(r"[-−]?\d*[.,](\d+)", end) for end in found.group(1, 2)]
    by = found[3] or f"1e-{max((len(each[1]) for each in decimals if each), default=0)}"
    low, high, step = (Decimal(repr(_value(each, known))) for each in (found[1], found[2], by))
    if step <= 0:
        raise Unreadable(f"“{recipe:.80}”: The step must be above zero.")
    # Enough digits for the largest and the smallest numbers that arithmetic allows.
    with localcontext(Context(prec=700)):
        low = low.quantize(Decimal(10) ** min(0, int(step.normalize().as_tuple().exponent)), ROUND_CEILING)
        if low > high:
            raise Unreadable(f"“{recipe:.80}”: There is no value between its ends.")
        return float(low + step * rng.randint(0, int((high - low) / step)))


def _holds(condition: str, known: dict[str, float]) -> bool:
    """Return whether every comparison holds, in a condition such as `0 < a <= b`."""
    pieces = _SIGN.split(condition)
    values = [_value(piece, known) for piece in pieces[::2]]
    for left, sign, right in zip(values, pieces[1::2], values[1:], strict=False):
        order = "<" if left < right else ">" if left > right else "="
        if order not in {"!=": "<>", "≠": "<>", "≤": "<=", "≥": ">="}.get(sign, sign):
            return False
    return True


def _filled_in(question: Formula, known: dict[str, float]) -> Number:
    answer = _value(question.formula, known)
    shown = {name: written(value, 10) for name, value in known.items()}
    shown[ANSWER] = written(answer, 6) if question.decimals is None else fixed(answer, question.decimals)

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items()}
        return _PLACE.sub(lambda found: shown[found[1]], value) if isinstance(value, str) else value

    responses = []
    for response in question.responses:
        # A mistake can have no value for some draws, as when it divides by zero.
        with suppress(Unreadable):
            value = _value(response.formula, known)
            responses.append(filled(response.model_dump(exclude={"formula"})) | {"value": value})
    fields = filled(question.model_dump(exclude={"values", "formula", "require", "responses"}))
    return Number.model_validate(fields | {"answer": answer, "responses": responses})
