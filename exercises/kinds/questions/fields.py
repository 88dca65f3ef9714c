"""The parsed fields of an entry, and the marks that they earn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from exercises.arithmetic import visible
from grader.questions import Response
from grader.results import Mark, Unreadable

MAX_FIELD = 500
# The field's name in a kind that has only one.
ANSWER = "answer"
# The name of the mark that carries feedback on several fields together.
WHOLE = "whole"

Fields = Mapping[str, str]


@dataclass(frozen=True)
class ParsedField:
    """One parsed field. Its value is None if it was left blank or has an error."""

    label: str = ""
    value: Any = None
    read_as: str = ""
    error: str = ""

    def mark(self, field: str, share: float = 0, feedback: str = "", mistake: str = "") -> Mark:
        if self.value is None:
            return Mark(field=field, share=0, feedback=self.error or "Not answered.")
        return Mark(field=field, share=share, read_as=self.read_as, feedback=feedback, mistake=mistake)

    def mark_as(self, field: str, response: Response) -> Mark:
        return self.mark(field, response.credit, response.feedback, response.mistake)


ParsedFields = dict[str, ParsedField]


class Judgement(NamedTuple):
    share: float
    marks: list[Mark]

    @classmethod
    def of(cls, mark: Mark) -> "Judgement":
        return cls(mark.share, [mark])


def parse_field(text: str, reader: Callable[[str], tuple[Any, str]], label: str = "") -> ParsedField:
    """Parse a field with `reader`, which returns its value and how to show that, or raises `Unreadable`."""
    if len(text) > MAX_FIELD:
        return ParsedField(label, error=f"That is too long: the limit is {MAX_FIELD} characters.")
    if not (text := visible(text)):
        return ParsedField(label)
    try:
        return ParsedField(label, *reader(text))
    except Unreadable as error:
        return ParsedField(label, error=str(error))


def outcome(share: float) -> str:
    return "right" if share >= 1 else "partly" if share > 0 else "wrong"


VERDICTS = {"right": "Correct", "partly": "Partly correct", "wrong": "Not correct"}
