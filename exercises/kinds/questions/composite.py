"""Questions made of subquestions, each with a prefix on its fields and its points as its weight."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from exercises.kinds.base import Entry
from exercises.kinds.questions.base import Known, Q, QuestionKind, figure_flaws
from exercises.kinds.questions.fields import Fields, Judgement, ParsedFields
from grader.questions import Response

T = TypeVar("T")


class Subquestion(NamedTuple):
    prefix: str
    label: str
    kind: QuestionKind
    question: Any

    def own(self, shared: Mapping[str, T]) -> dict[str, T]:
        start = len(self.prefix)
        return {name[start:]: value for name, value in shared.items() if name.startswith(self.prefix)}

    def shared(self, own: Mapping[str, T]) -> dict[str, T]:
        return {self.prefix + name: value for name, value in own.items()}


class CompositeKind(QuestionKind[Q]):
    def __init__(self, kinds: Sequence[QuestionKind]) -> None:
        self.kinds = {kind.name: kind for kind in kinds}

    @abstractmethod
    def subquestions(self, question: Q) -> list[Subquestion]:
        """Return the subquestions in the order in which they are asked."""

    def wording(self, question: Q) -> str:
        """Return the text that all the subquestions share, which may name the unit of an answer."""
        return question.prompt

    def read(self, question: Q, fields: Fields) -> ParsedFields:
        parsed = {}
        for subquestion in self.subquestions(question):
            prompt = f"{self.wording(question)} {subquestion.question.prompt}"
            asked = subquestion.question.model_copy(update={"prompt": prompt})
            for name, each in subquestion.kind.read(asked, subquestion.own(fields)).items():
                label = ", ".join(filter(None, [subquestion.label, each.label]))
                parsed[subquestion.prefix + name] = replace(each, label=label)
        return parsed

    def weight(self, question: Q, subquestion: Subquestion) -> str:
        total = sum(each.question.points for each in self.subquestions(question))
        return f"{subquestion.question.points / total:.0%} of the marks"

    def judge(self, question: Q, parsed: ParsedFields, known: Known) -> Judgement:
        earned = total = 0.0
        marks = []
        for subquestion in self.subquestions(question):
            judgement = subquestion.kind.assess(subquestion.question, subquestion.own(parsed), known)
            earned += judgement.share * subquestion.question.points
            total += subquestion.question.points
            for mark in judgement.marks:
                mark.field = subquestion.prefix + mark.field
                marks.append(mark)
        return Judgement(earned / total, marks)

    def reveal(self, question: Q) -> SafeString:
        keys = [
            (label, kind.worked(subquestion)) for _, label, kind, subquestion in self.subquestions(question)
        ]
        return format_html('<dl class="q-keys">{}</dl>', format_html_join("", "<dt>{}</dt><dd>{}</dd>", keys))

    def key_fields(self, question: Q) -> dict[str, str]:
        fields: dict[str, str] = {}
        for subquestion in self.subquestions(question):
            fields |= subquestion.shared(subquestion.kind.key_fields(subquestion.question))
        return fields

    def width(self, question: Q) -> int:
        return sum(
            subquestion.kind.width(subquestion.question) for subquestion in self.subquestions(question)
        )

    def typed(self, question: Q, answers: Sequence[str]) -> Entry:
        subquestions = self.subquestions(question)
        if len(answers) != len(subquestions):
            return super().typed(question, answers)
        fields: dict[str, str] = {}
        for subquestion, answer in zip(subquestions, answers, strict=True):
            fields |= subquestion.shared(subquestion.kind.typed(subquestion.question, [answer]).fields)
        return Entry(fields)

    def fill(self, question: Q, answers: Sequence[str]) -> dict[str, str]:
        fields: dict[str, str] = {}
        for subquestion in self.subquestions(question):
            width = subquestion.kind.width(subquestion.question)
            fields |= subquestion.shared(subquestion.kind.fill(subquestion.question, answers[:width]))
            answers = answers[width:]
        return fields

    def response_fields(self, question: Q) -> Iterator[tuple[Response, dict[str, str]]]:
        key = self.key_fields(question)
        for subquestion in self.subquestions(question):
            rest = {name: value for name, value in key.items() if not name.startswith(subquestion.prefix)}
            for response, fields in subquestion.kind.response_fields(subquestion.question):
                yield response, rest | subquestion.shared(fields)

    def check(self, question: Q, known: Known) -> Iterator[str]:
        yield from self.flaws(question, known)
        yield from figure_flaws([*question.figures, *question.solution_figures])
        for subquestion in self.subquestions(question):
            for problem in subquestion.kind.check(subquestion.question, known):
                yield f"{subquestion.label}: {problem}"

    def cautions(self, question: Q) -> list[str]:
        return [
            f"{subquestion.label}: {caution}"
            for subquestion in self.subquestions(question)
            for caution in subquestion.kind.cautions(subquestion.question)
        ]
