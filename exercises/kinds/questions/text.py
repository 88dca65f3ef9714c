"""A word or short phrase."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString

from exercises.arithmetic import visible
from exercises.kinds.questions.base import Known, QuestionKind
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedFields, parse_field
from exercises.kinds.questions.sheet import Sheet, render
from grader.questions import Response, Text

# Phones and word processors substitute these automatically.
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")


def _comparable(question: Text, text: str) -> str:
    text = unicodedata.normalize("NFC", visible(text)).translate(_TYPOGRAPHY)
    return text if question.case_sensitive else text.casefold()


def _pieces(question: Text, pattern: str) -> list[str]:
    """Return the pieces of text between a pattern's wildcards."""
    if not question.wildcards:
        return [pattern]
    return [piece.replace(r"\*", "*") for piece in re.split(r"(?<!\\)\*", pattern)]


def _matches(question: Text, pattern: str, typed: str) -> bool:
    first, *rest = _pieces(question, _comparable(question, pattern))
    if not rest:
        return typed == first
    # Taking each piece at its first chance needs no backtracking, which a regular expression would.
    position = len(first)
    for piece in rest[:-1]:
        if (position := typed.find(piece, position)) < 0:
            return False
        position += len(piece)
    return typed.startswith(first) and typed[position:].endswith(rest[-1])


def _example(question: Text, pattern: str) -> str:
    return "".join(_pieces(question, pattern)).strip() or "anything"


def _response(question: Text, text: str) -> Response:
    typed = _comparable(question, text)
    met = [response for response in question.responses if _matches(question, response.text, typed)]
    if early := [response for response in met if response.before_key]:
        return early[0]
    if any(_matches(question, answer, typed) for answer in question.answers):
        return Response(credit=1)
    return met[0] if met else Response()


def convention(question: Text) -> str:
    return "Capital letters matter." if question.case_sensitive else ""


class TextKind(QuestionKind[Text]):
    name = "text"
    schema = Text

    def inputs(self, question: Text, sheet: Sheet) -> SafeString:
        return render(
            "text",
            id=sheet.id(ANSWER),
            box=sheet.box(ANSWER, described_by=f"{sheet.id('prompt')} {sheet.id(ANSWER)}-hint"),
            hint=convention(question),
            badge=sheet.badge(ANSWER),
            remarks=sheet.remarks(ANSWER),
        )

    def read(self, question: Text, fields: Fields) -> ParsedFields:
        return {ANSWER: parse_field(fields.get(ANSWER, ""), lambda text: (text, text))}

    def judge(self, question: Text, parsed: ParsedFields, known: Known) -> Judgement:
        answer = parsed[ANSWER]
        return Judgement.of(answer.mark_as(ANSWER, _response(question, answer.value or "")))

    def reveal(self, question: Text) -> SafeString:
        first, *others = ["…".join(_pieces(question, answer)) for answer in question.answers]
        return format_html("<p>{}{}</p>", first, f" (or {', '.join(others)})" if others else "")

    def key_fields(self, question: Text) -> dict[str, str]:
        return {ANSWER: _example(question, question.answers[0])}

    def fill(self, question: Text, answers: Sequence[str]) -> dict[str, str]:
        return {ANSWER: answers[0]}

    def response_fields(self, question: Text) -> Iterator[tuple[Response, dict[str, str]]]:
        for response in question.responses:
            yield response, {ANSWER: _example(question, response.text)}
