"""One option from several."""

from collections.abc import Iterator, Sequence
from random import Random

from django.utils.safestring import SafeString

from exercises.kinds.questions import options
from exercises.kinds.questions.base import Known, QuestionKind
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedFields
from exercises.kinds.questions.sheet import Sheet
from grader.questions import Choice, Response


class ChoiceKind(QuestionKind[Choice]):
    name = "choice"
    schema = Choice

    def variant(self, question: Choice, rng: Random) -> Choice:
        return options.shuffled(question, rng)

    def inputs(self, question: Choice, sheet: Sheet) -> SafeString:
        buttons = [(ANSWER, str(value)) for value in range(1, len(question.options) + 1)]
        return options.listed(question.options, sheet, "radio", "Choose one.", buttons)

    def read(self, question: Choice, fields: Fields) -> ParsedFields:
        return {ANSWER: options.picked(fields.get(ANSWER, ""), [each.text for each in question.options])}

    def judge(self, question: Choice, parsed: ParsedFields, known: Known) -> Judgement:
        answer = parsed[ANSWER]
        if answer.value is None:
            return Judgement.of(answer.mark(ANSWER))
        option = question.options[answer.value]
        share = 1 if option.right else option.credit
        return Judgement.of(answer.mark(ANSWER, share, option.feedback, option.mistake))

    def reveal(self, question: Choice) -> SafeString:
        return options.render_key(question.options)

    def key_fields(self, question: Choice) -> dict[str, str]:
        return {ANSWER: str([option.right for option in question.options].index(True) + 1)}

    def fill(self, question: Choice, answers: Sequence[str]) -> dict[str, str]:
        return {ANSWER: options.named(answers[0], [option.text for option in question.options])}

    def response_fields(self, question: Choice) -> Iterator[tuple[Response, dict[str, str]]]:
        for value, option in enumerate(question.options, 1):
            if options.foreseen(option):
                yield option, {ANSWER: str(value)}

    def flaws(self, question: Choice, known: Known) -> Iterator[str]:
        yield from options.option_flaws(question.options)
        if all(option.right for option in question.options):
            yield "Every option is correct."
