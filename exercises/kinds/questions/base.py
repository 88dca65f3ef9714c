"""What all kinds of question share: marking submitted fields, and checking an author's question."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.utils.html import format_html
from django.utils.safestring import SafeString

from exercises import arithmetic, markup
from exercises.kinds.base import Context, Entry, Kind
from exercises.kinds.questions.fields import VERDICTS, WHOLE, Fields, Judgement, ParsedFields, outcome
from exercises.kinds.questions.sheet import Sheet, figures, render
from grader.generating import paragraphs
from grader.questions import Figure, Question, Response
from grader.results import Mark, Result, Unreadable

Q = TypeVar("Q", bound=Question)
# The values of the named answers so far.
Known = dict[str, float]


def _split(answer: str, width: int) -> list[str]:
    """Split an answer into `width` answers, if some separator gives that many and cuts no brackets open."""
    for separator in (r"[;|\n]", r",\s", ",", r"\s", r"[\s;,|()\[\]]"):
        pieces = [piece.strip() for piece in re.split(separator, answer) if piece.strip()]
        closed = all(
            piece.count(left) == piece.count(right) for piece in pieces for left, right in ("()", "[]")
        )
        if len(pieces) == width and closed:
            return pieces
    return [answer]


class QuestionKind(Kind[Q, ParsedFields]):
    """The base of every kind of question. Subclasses implement the methods under "For each kind"."""

    heading = "Right answer"

    def form(self, question: Q, entry: Entry, uid: str, result: Result | None = None) -> SafeString:
        marks = {mark.field: mark for mark in result.marks} if result else {}
        return self.ask(question, Sheet(uid, entry.fields, marks))

    def parse(self, question: Q, entry: Entry) -> ParsedFields:
        parsed = self.read(question, entry.fields)
        if errors := [
            f"{each.label}: {each.error}" if each.label else each.error
            for each in parsed.values()
            if each.error
        ]:
            raise Unreadable(" ".join(errors[:3]))
        if all(each.value is None for each in parsed.values()):
            raise Unreadable("The answer is empty.")
        return parsed

    def mark(self, question: Q, answer: ParsedFields, context: Context | None = None) -> Result:
        share, marks = self.assess(question, answer, {})
        return Result(
            verdict="graded",
            score=question.points if share == 1 else round(question.points * share, 6),
            max_score=question.points,
            message=self.summary(share, marks),
            marks=marks,
            spends_attempt=True,
        )

    def mark_leniently(self, question: Q, entry: Entry) -> Result:
        """Mark whatever is there: an empty or unreadable field earns nothing, and the others count."""
        return self.mark(question, self.read(question, entry.fields))

    def explain(self, question: Q, result: Result | None) -> SafeString:
        return render("explanation", heading=self.heading, worked=self.worked(question))

    def key(self, question: Q) -> Entry:
        """Return an entry that earns full marks, as a student would type it."""
        return Entry(self.key_fields(question))

    def foreseen(self, question: Q) -> list[tuple[Response, Entry]]:
        """Return an entry for each named mistake or foreseen response, with everything else right."""
        return [(response, Entry(fields)) for response, fields in self.response_fields(question)]

    def typed(self, question: Q, answers: Sequence[str]) -> Entry:
        """Return the entry for answers given on a command line, one for each field.

        May raise `Unreadable`.
        """
        width = self.width(question)
        if len(answers) == 1 and width > 1:
            answers = _split(answers[0], width)
        if len(answers) > width:
            raise Unreadable(f"There are {len(answers)} answers, but this question takes {width}.")
        return Entry(self.fill(question, [*answers, *[""] * (width - len(answers))]))

    def problems(self, question: Q) -> list[str]:
        """Return what is wrong with a question that its schema accepts."""
        return list(self.check(question, {}))

    def cautions(self, question: Q) -> list[str]:
        """Return warnings about what rewards guessing.

        It is allowed, because an imported bank may need it.
        """
        return []

    # Steps that a question in several parts also takes for each part.

    def ask(self, question: Q, sheet: Sheet) -> SafeString:
        return render(
            "question",
            kind=self.name,
            id=sheet.id("prompt"),
            prompt=question.prompt,
            figures=figures(question.figures),
            inputs=self.inputs(question, sheet),
            whole=sheet.remarks(WHOLE),
        )

    def worked(self, question: Q) -> SafeString:
        return format_html(
            '<div class="q-key">{}</div>{}{}',
            self.reveal(question),
            markup.block(question.solution),
            figures(question.solution_figures),
        )

    def assess(self, question: Q, parsed: ParsedFields, known: Known) -> Judgement:
        share, marks = self.judge(question, parsed, known)
        if share < 1 and not question.partial_credit:
            share = 0
            if len(marks) == 1:
                marks[0].share = 0
        answered = any(each.value is not None for each in parsed.values())
        if answered and question.feedback and (said := getattr(question.feedback, outcome(share))):
            if len(marks) > 1 and marks[-1].field != WHOLE:
                marks.append(Mark(field=WHOLE, share=share))
            if said != marks[-1].feedback:
                marks[-1].feedback = paragraphs(marks[-1].feedback, said)
        return Judgement(share, marks)

    def check(self, question: Q, known: Known) -> Iterator[str]:
        yield from self.flaws(question, known)
        yield from figure_flaws([*question.figures, *question.solution_figures])
        if self.trial(question, self.key_fields(question)).share < 1:
            yield "Its own key does not earn full marks."
        for response, fields in self.response_fields(question):
            if not response.mistake:
                continue
            share, marks = self.trial(question, fields)
            if share == 1:
                yield f"The mistake “{response.mistake}” earns full marks."
            elif not any(mark.mistake for mark in marks):
                yield f"The mistake “{response.mistake}” is never recognised."

    def trial(self, question: Q, fields: Fields) -> Judgement:
        return self.assess(question, self.read(question, fields), {})

    # For each kind.

    @abstractmethod
    def inputs(self, question: Q, sheet: Sheet) -> SafeString:
        """Return the HTML of the fields, filled in and marked. Nothing in it may depend on the key."""

    @abstractmethod
    def read(self, question: Q, fields: Fields) -> ParsedFields:
        """Parse every field, answered or not."""

    @abstractmethod
    def judge(self, question: Q, parsed: ParsedFields, known: Known) -> Judgement:
        """Return the share earned and each field's mark, and add the student's named answers to `known`."""

    @abstractmethod
    def reveal(self, question: Q) -> SafeString:
        """Return the key as HTML."""

    @abstractmethod
    def key_fields(self, question: Q) -> dict[str, str]:
        """Return the key as the fields that a student would submit."""

    @abstractmethod
    def fill(self, question: Q, answers: Sequence[str]) -> dict[str, str]:
        """Return the fields for exactly `width` answers from a command line."""

    def width(self, question: Q) -> int:
        return 1

    def response_fields(self, question: Q) -> Iterator[tuple[Response, dict[str, str]]]:
        return iter(())

    def flaws(self, question: Q, known: Known) -> Iterator[str]:
        """Yield the problems that are particular to this kind, and add the key's named answers to `known`."""
        return iter(())

    def summary(self, share: float, marks: list[Mark]) -> str:
        mistakes = "; ".join(dict.fromkeys(mark.mistake for mark in marks if mark.mistake))
        return VERDICTS[outcome(share)] + (f": {mistakes}." if mistakes else ".")


def figure_flaws(shown: Sequence[Figure]) -> Iterator[str]:
    for figure in shown:
        if "<svg" not in figure.svg or "http://www.w3.org/2000/svg" not in figure.svg:
            yield 'A figure must be SVG with xmlns="http://www.w3.org/2000/svg", or browsers show nothing.'
        if not figure.alt.strip():
            yield "A figure has no `alt` text."


def repeats(what: str, things: Sequence[Any]) -> Iterator[str]:
    for thing in dict.fromkeys(thing for thing in things if things.count(thing) > 1):
        yield f"The {what} “{thing}” is repeated."


def declare(name: str, value: float, known: Known) -> Iterator[str]:
    """Add a named answer to `known`, and yield any problem with its name."""
    if not name:
        return
    if not arithmetic.NAME.fullmatch(name):
        yield f"The name “{name}” must be a letter followed by letters, digits or underscores."
    elif name.lower() in arithmetic.RESERVED:
        yield f"The name “{name}” already has a meaning in arithmetic."
    elif name in known:
        yield f"The name “{name}” is used twice."
    known[name] = value
