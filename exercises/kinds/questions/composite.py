"""Questions made of questions. Each member's fields carry its prefix, and its points are its weight."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from exercises.kinds.base import Entry
from exercises.kinds.questions.base import Known, Q, QuestionKind, figure_flaws
from exercises.kinds.questions.readings import Fields, Judgement, Readings
from grader.questions import Response

T = TypeVar("T")


class Member(NamedTuple):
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
    def members(self, question: Q) -> list[Member]:
        """In the order in which they are asked."""

    def wording(self, question: Q) -> str:
        """What is said to all the members, which may name the unit of an answer."""
        return question.prompt

    def read(self, question: Q, fields: Fields) -> Readings:
        readings = {}
        for member in self.members(question):
            prompt = f"{self.wording(question)} {member.question.prompt}"
            asked = member.question.model_copy(update={"prompt": prompt})
            for name, each in member.kind.read(asked, member.own(fields)).items():
                label = ", ".join(filter(None, [member.label, each.label]))
                readings[member.prefix + name] = replace(each, label=label)
        return readings

    def weight(self, question: Q, member: Member) -> str:
        total = sum(each.question.points for each in self.members(question))
        return f"{member.question.points / total:.0%} of the marks"

    def judge(self, question: Q, readings: Readings, known: Known) -> Judgement:
        earned = total = 0.0
        marks = []
        for member in self.members(question):
            judgement = member.kind.assess(member.question, member.own(readings), known)
            earned += judgement.share * member.question.points
            total += member.question.points
            for mark in judgement.marks:
                mark.field = member.prefix + mark.field
                marks.append(mark)
        return Judgement(earned / total, marks)

    def reveal(self, question: Q) -> SafeString:
        keys = [(label, kind.worked(member)) for _, label, kind, member in self.members(question)]
        return format_html('<dl class="q-keys">{}</dl>', format_html_join("", "<dt>{}</dt><dd>{}</dd>", keys))

    def key_fields(self, question: Q) -> dict[str, str]:
        fields: dict[str, str] = {}
        for member in self.members(question):
            fields |= member.shared(member.kind.key_fields(member.question))
        return fields

    def width(self, question: Q) -> int:
        return sum(member.kind.width(member.question) for member in self.members(question))

    def typed(self, question: Q, answers: Sequence[str]) -> Entry:
        members = self.members(question)
        if len(answers) != len(members):
            return super().typed(question, answers)
        fields: dict[str, str] = {}
        for member, answer in zip(members, answers, strict=True):
            fields |= member.shared(member.kind.typed(member.question, [answer]).fields)
        return Entry(fields)

    def fill(self, question: Q, answers: Sequence[str]) -> dict[str, str]:
        fields: dict[str, str] = {}
        for member in self.members(question):
            width = member.kind.width(member.question)
            fields |= member.shared(member.kind.fill(member.question, answers[:width]))
            answers = answers[width:]
        return fields

    def slips(self, question: Q) -> Iterator[tuple[Response, dict[str, str]]]:
        key = self.key_fields(question)
        for member in self.members(question):
            rest = {name: value for name, value in key.items() if not name.startswith(member.prefix)}
            for response, fields in member.kind.slips(member.question):
                yield response, rest | member.shared(fields)

    def check(self, question: Q, known: Known) -> Iterator[str]:
        yield from self.flaws(question, known)
        yield from figure_flaws([*question.figures, *question.solution_figures])
        for member in self.members(question):
            for problem in member.kind.check(member.question, known):
                yield f"{member.label}: {problem}"

    def cautions(self, question: Q) -> list[str]:
        return [
            f"{member.label}: {caution}"
            for member in self.members(question)
            for caution in member.kind.cautions(member.question)
        ]
