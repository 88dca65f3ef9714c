"""A number, typed in any form that arithmetic allows."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.utils.html import format_html
from django.utils.safestring import SafeString

from exercises import markup
from exercises.arithmetic import evaluate, is_sum, values_of_sums, written
from exercises.kinds.questions.base import Known, QuestionKind, declare
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedField, ParsedFields, parse_field
from exercises.kinds.questions.sheet import Sheet, render
from exercises.kinds.questions.units import measure
from grader.generating import fixed
from grader.questions import Number, NumberResponse, Response
from grader.results import Mark, Unreadable

RIGHT = Response(credit=1)
FOLLOWED = Response(credit=1, feedback="This follows from your earlier answers, so it earns its marks.")
WRONG_SCALE = Response(
    mistake="wrong scale",
    feedback="Check the scale: a percentage and a fraction differ by a factor of 100.",
)
ROUGH_PERCENTAGE = Response(
    mistake=WRONG_SCALE.mistake,
    feedback=f"{WRONG_SCALE.feedback} It is also rounded too far: give more decimal places.",
)
TOO_ROUGH = Response(feedback="Close, but rounded too far: give more decimal places.")


def within(value: float, target: float, tolerance: float) -> bool:
    # The slack covers binary rounding alone, so that both ends of the range count.
    return abs(value - target) <= tolerance * (1 + 1e-9) + abs(target) * 1e-14


def is_whole(value: float) -> bool:
    return within(value, round(value), 0)


def places(decimals: int) -> str:
    return f"{decimals} decimal place{'' if decimals == 1 else 's'}"


def rounded(value: float, decimals: int | None) -> str:
    return written(value) if decimals is None else fixed(value, decimals)


def read_number(
    text: str, label: str = "", *, whole: bool = False, unit: str = "", wording: str = ""
) -> ParsedField:
    def number(typed: str) -> tuple[float, str]:
        value = measure(typed, unit, wording, whole=whole)
        return value, f"{written(value, 10)} {unit}".strip()

    return parse_field(text, number, label)


def tolerance(question: Number, target: float) -> float:
    if question.tolerance is not None:
        return question.tolerance
    if question.decimals is not None:
        return question.steps * 0.5 * 10.0**-question.decimals
    if is_whole(target):
        return 0
    return question.steps * 0.5 * 10.0 ** (math.floor(math.log10(abs(target))) - 2)


def precision(question: Number) -> str:
    """Return the sentence that says how precisely to answer. It must not depend on the key."""
    if question.decimals is not None:
        return f"Round to {places(question.decimals)}." if question.decimals else "Give a whole number."
    if question.tolerance is None:
        return "Give a whole number exactly, or any other to at least 3 significant figures."
    if not question.show_tolerance:
        return "Round only if the question says so."
    return f"Answer to within {written(question.tolerance, 6)}." if question.tolerance else "Answer exactly."


def _fits(question: Number, value: float, target: float) -> bool:
    return within(value, target, tolerance(question, target))


def _asks_for_a_sum(question: Number) -> bool:
    """Return whether the prompt holds a sum whose value is the key, which could just be typed back."""
    return any(_fits(question, value, question.answer) for value in values_of_sums(question.prompt))


def _meets(question: Number, value: float, response: NumberResponse) -> bool:
    if response.tolerance is None:
        return _fits(question, value, response.value)
    return within(value, response.value, response.tolerance)


def _is_rounding_of(key: float, value: float) -> bool:
    # Start at two decimal places, because a guess would often match the key at one.
    return value != 0 and any(within(value, float(fixed(key, decimals)), 0) for decimals in range(2, 13))


def _near_miss(question: Number, value: float) -> Response:
    """Return general feedback for a wrong answer that matches none of the author's responses."""
    key = question.answer
    if not _fits(question, 0, key) and any(_fits(question, value * by, key) for by in (100, 0.01)):
        return WRONG_SCALE
    if _is_rounding_of(key, value):
        return TOO_ROUGH
    # As with 67 for 0.667, or 0.67 for 66.7%.
    if question.unit == "%":
        return ROUGH_PERCENTAGE if _is_rounding_of(key / 100, value) else Response()
    return ROUGH_PERCENTAGE if abs(key) < 1 and _is_rounding_of(key, value / 100) else Response()


def _response(question: Number, value: float, known: Known) -> Response:
    met = [response for response in question.responses if _meets(question, value, response)]
    if early := [response for response in met if response.before_key]:
        return early[0]
    if _fits(question, value, question.answer):
        return RIGHT
    if question.follows:
        # The student's earlier answers may make the formula fail, as when it divides by zero.
        with suppress(Unreadable):
            if _fits(question, value, evaluate(question.follows, names=known)):
                return FOLLOWED
    return met[0] if met else _near_miss(question, value)


class NumberKind(QuestionKind[Number]):
    name = "number"
    schema = Number

    def inputs(self, question: Number, sheet: Sheet) -> SafeString:
        return render(
            "number",
            id=sheet.id(ANSWER),
            box=sheet.box(ANSWER, described_by=f"{sheet.id('prompt')} {sheet.id(ANSWER)}-hint"),
            unit=question.unit,
            precision=precision(question),
            takes_sums=not _asks_for_a_sum(question),
            badge=sheet.badge(ANSWER),
            read_as=sheet.read_as(ANSWER),
            remarks=sheet.remarks(ANSWER),
        )

    def read(self, question: Number, fields: Fields) -> ParsedFields:
        # Where decimals are asked for, 1,000 for a key of 1 may well be written with a decimal comma.
        whole = question.decimals == 0 or (
            is_whole(question.answer) and (question.decimals is None or abs(question.answer) >= 1000)
        )
        typed = fields.get(ANSWER, "")
        parsed = read_number(typed, whole=whole, unit=question.unit, wording=question.prompt)
        if parsed.value is not None and is_sum(typed) and _asks_for_a_sum(question):
            parsed = ParsedField(error="Work this one out, and give the number alone.")
        return {ANSWER: parsed}

    def judge(self, question: Number, parsed: ParsedFields, known: Known) -> Judgement:
        answer = parsed[ANSWER]
        response = Response() if answer.value is None else _response(question, answer.value, known)
        if question.name:
            known[question.name] = question.answer if answer.value is None else answer.value
        return Judgement.of(answer.mark_as(ANSWER, response))

    def summary(self, share: float, marks: list[Mark]) -> str:
        return super().summary(share, marks) + (f" Read as {marks[0].read_as}." if marks[0].read_as else "")

    def reveal(self, question: Number) -> SafeString:
        margin = f" ± {written(question.tolerance, 6)}" if question.tolerance else ""
        return format_html(
            "<p>{}{} {}</p>", self.key_fields(question)[ANSWER], margin, markup.inline(question.unit)
        )

    def key_fields(self, question: Number) -> dict[str, str]:
        if question.decimals is None and question.tolerance != 0:
            short = written(question.answer, 6)
            if _fits(question, float(short), question.answer):
                return {ANSWER: short}
        return {ANSWER: rounded(question.answer, question.decimals)}

    def fill(self, question: Number, answers: Sequence[str]) -> dict[str, str]:
        return {ANSWER: answers[0]}

    def response_fields(self, question: Number) -> Iterator[tuple[Response, dict[str, str]]]:
        for response in question.responses:
            # A range that earns part marks often has the key at its centre.
            reach = response.tolerance or 0
            tries = [rounded(response.value, question.decimals)]
            tries += [
                written(response.value + by) for by in (0, reach, -reach) if response.tolerance is not None
            ]
            reaching = (each for each in tries if _response(question, float(each), {}) is response)
            yield response, {ANSWER: next(reaching, tries[0])}

    def flaws(self, question: Number, known: Known) -> Iterator[str]:
        if question.follows:
            try:
                value = evaluate(question.follows, names=known)
            except Unreadable as error:
                yield f"`follows` may use only earlier names ({', '.join(known) or 'none'}). {error}"
            else:
                if not _fits(question, value, question.answer):
                    yield f"`follows` gives {written(value, 6)}, not the key, {written(question.answer, 6)}."
        yield from declare(question.name, question.answer, known)
