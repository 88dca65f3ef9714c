"""Choosing any number of options. The boxes are marked together, as a mark for each would reveal the key."""

from collections.abc import Iterator, Sequence
from random import Random

from django.utils.safestring import SafeString

from exercises.kinds.base import Entry
from exercises.kinds.questions import options
from exercises.kinds.questions.base import Known, QuestionKind
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedField, ParsedFields
from exercises.kinds.questions.sheet import Sheet
from grader.generating import paragraphs
from grader.questions import Choices, Option, Response

TICKED = "on"


def _box(value: int | str) -> str:
    return f"option{value}"


def _share(question: Choices, ticked: Sequence[Option]) -> float:
    if question.weighted:
        share = sum(option.weight or 0 for option in ticked)
        # Banks write a third as 33.333%.
        return 1 if share > 0.9995 else max(0, round(share, 9))
    right = sum(option.right for option in question.options)
    wrong = len(question.options) - right
    hits = sum(option.right for option in ticked)
    return max(0, hits / right - (len(ticked) - hits) / max(wrong, 1))


def _rule(question: Choices) -> str:
    """Return the sentence that explains how ticks are marked.

    It omits what one tick costs, which would tell how many boxes are right.
    """
    if not question.partial_credit:
        return "Every box must be right to earn marks."
    if not question.weighted:
        return "You earn the share of the right boxes that you tick, less the share of the wrong ones."
    return "A wrong tick costs marks." if any((option.weight or 0) < 0 for option in question.options) else ""


class ChoicesKind(QuestionKind[Choices]):
    name = "choices"
    schema = Choices

    def variant(self, question: Choices, rng: Random) -> Choices:
        return options.shuffled(question, rng)

    def inputs(self, question: Choices, sheet: Sheet) -> SafeString:
        legend = f"Tick all that apply. {_rule(question)}".strip()
        boxes = [(_box(value), TICKED) for value in range(1, len(question.options) + 1)]
        return options.listed(question.options, sheet, "checkbox", legend, boxes)

    def read(self, question: Choices, fields: Fields) -> ParsedFields:
        ticked = [option for value, option in enumerate(question.options, 1) if fields.get(_box(value))]
        return {
            ANSWER: ParsedField(value=ticked or None, read_as="; ".join(option.text for option in ticked))
        }

    def judge(self, question: Choices, parsed: ParsedFields, known: Known) -> Judgement:
        ticked = parsed[ANSWER].value or []
        feedback = paragraphs(*dict.fromkeys(option.feedback for option in ticked))
        mistake = next((option.mistake for option in ticked if option.mistake), "")
        return Judgement.of(parsed[ANSWER].mark(ANSWER, _share(question, ticked), feedback, mistake))

    def reveal(self, question: Choices) -> SafeString:
        return options.render_key(question.options)

    def key_fields(self, question: Choices) -> dict[str, str]:
        return {_box(value): TICKED for value, option in enumerate(question.options, 1) if option.right}

    def typed(self, question: Choices, answers: Sequence[str]) -> Entry:
        return Entry(self.fill(question, answers))

    def fill(self, question: Choices, answers: Sequence[str]) -> dict[str, str]:
        texts = [option.text for option in question.options]
        return {_box(value): TICKED for each in answers for value in options.all_named(each, texts) if value}

    def response_fields(self, question: Choices) -> Iterator[tuple[Response, dict[str, str]]]:
        for value, option in enumerate(question.options, 1):
            if options.foreseen(option):
                yield option, self.key_fields(question) | {_box(value): TICKED}

    def flaws(self, question: Choices, known: Known) -> Iterator[str]:
        return options.option_flaws(question.options)

    def cautions(self, question: Choices) -> list[str]:
        everything = {_box(value + 1): TICKED for value in range(len(question.options))}
        share = self.trial(question, everything).share
        return [f"Ticking every box earns {share:.0%} of the marks."] if share else []
