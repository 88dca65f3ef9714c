"""Free text, which staff mark by hand."""

from collections.abc import Iterator, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString

from exercises import markup
from exercises.arithmetic import visible
from exercises.kinds.base import Context
from exercises.kinds.questions.base import Known, QuestionKind, figure_flaws
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedField, ParsedFields
from exercises.kinds.questions.sheet import NOTHING, Sheet, figures, render
from grader.questions import Essay
from grader.results import Result

MAX_ESSAY = 30_000


class EssayKind(QuestionKind[Essay]):
    name = "essay"
    schema = Essay
    heading = "How it is marked"

    def inputs(self, question: Essay, sheet: Sheet) -> SafeString:
        return render(
            "essay",
            id=sheet.id(ANSWER),
            attributes=sheet.attributes(ANSWER, "", f"{sheet.id('prompt')} {sheet.id(ANSWER)}-hint"),
            lines=str(question.lines),
            text=sheet.value(ANSWER),
            limit=f"{MAX_ESSAY:,}",
            badge=sheet.badge(ANSWER),
            remarks=(remarks := sheet.remarks(ANSWER)),
            commented=bool(remarks and sheet.value(ANSWER).strip()),
        )

    def read(self, question: Essay, fields: Fields) -> ParsedFields:
        text = fields.get(ANSWER, "").replace("\r\n", "\n")
        if len(text) > MAX_ESSAY:
            # Keep the text, so that an essay that is handed in when time runs out still reaches a marker.
            error = f"That is {len(text):,} characters long, and the limit is {MAX_ESSAY:,}."
            return {ANSWER: ParsedField(value=text, error=error)}
        return {ANSWER: ParsedField(value=text if visible(text) else None)}

    def mark(self, question: Essay, answer: ParsedFields, context: Context | None = None) -> Result:
        if answer[ANSWER].value is None:
            return super().mark(question, answer)
        return Result(
            verdict="graded",
            score=None,
            max_score=question.points,
            message="Handed in, and waiting to be marked by hand.",
            spends_attempt=True,
        )

    def judge(self, question: Essay, parsed: ParsedFields, known: Known) -> Judgement:
        return Judgement.of(parsed[ANSWER].mark(ANSWER))

    def explain(self, question: Essay, result: Result | None) -> SafeString:
        if not (question.solution or question.solution_figures):
            return NOTHING
        worked = format_html("{}{}", markup.block(question.solution), figures(question.solution_figures))
        return render("explanation", heading=self.heading, worked=worked)

    def reveal(self, question: Essay) -> SafeString:
        return format_html("<p>{}</p>", "Staff read and mark this answer.")

    def key_fields(self, question: Essay) -> dict[str, str]:
        return {ANSWER: question.solution[:MAX_ESSAY].strip() or "An answer for staff to mark."}

    def fill(self, question: Essay, answers: Sequence[str]) -> dict[str, str]:
        return {ANSWER: answers[0]}

    def check(self, question: Essay, known: Known) -> Iterator[str]:
        return figure_flaws([*question.figures, *question.solution_figures])
