"""Several questions about one prompt, in which later answers may follow from earlier ones."""

from random import Random

from django.utils.safestring import SafeString

from exercises.kinds.questions.composite import CompositeKind, Subquestion
from exercises.kinds.questions.options import letter
from exercises.kinds.questions.sheet import Sheet, render
from grader.questions import Parts


class PartsKind(CompositeKind[Parts]):
    name = "parts"
    schema = Parts

    def subquestions(self, question: Parts) -> list[Subquestion]:
        return [
            Subquestion(f"part{index + 1}-", f"Part {letter(index).lower()}", self.kinds[part.kind], part)
            for index, part in enumerate(question.parts)
        ]

    def variant(self, question: Parts, rng: Random) -> Parts:
        parts = [self.kinds[part.kind].variant(part, rng) for part in question.parts]
        return question.model_copy(update={"parts": parts})

    def inputs(self, question: Parts, sheet: Sheet) -> SafeString:
        return render(
            "parts",
            parts=[
                (
                    part.label,
                    self.weight(question, part),
                    part.kind.ask(part.question, sheet.within(part.prefix)),
                )
                for part in self.subquestions(question)
            ],
        )
