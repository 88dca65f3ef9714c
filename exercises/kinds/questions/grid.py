"""A table of numbers with labelled axes, such as a confusion matrix."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from django.utils.html import escape
from django.utils.safestring import SafeString

from exercises.kinds.questions.base import Known, QuestionKind, declare, repeats
from exercises.kinds.questions.fields import WHOLE, Fields, Judgement, ParsedFields
from exercises.kinds.questions.number import is_whole, places, read_number, rounded, within
from exercises.kinds.questions.sheet import NOTHING, Sheet, joined, render
from exercises.markup import plain
from grader.questions import Grid, Response
from grader.results import Mark


def _labels(question: Grid) -> dict[str, str]:
    """Return each cell's field and what to call it, row by row."""
    rows = [f"{question.row_axis} {row}".strip() for row in question.rows]
    columns = [f"{question.column_axis} {column}".strip() for column in question.columns]
    cells = product(enumerate(rows, 1), enumerate(columns, 1))
    return {f"cell{r}-{c}": f"{row}, {column}" for (r, row), (c, column) in cells}


def _agreement(question: Grid, parsed: ParsedFields, cells: list[list[float]]) -> list[bool]:
    def fits(value: float, target: float) -> bool:
        # A count must be exact: 0.4 is not accepted as 0.
        count = question.decimals == 0 and is_whole(target)
        return within(value, target, 0 if count else 0.5 * 10.0**-question.decimals)

    pairs = zip(parsed.values(), chain(*cells), strict=True)
    return [each.value is not None and fits(each.value, target) for each, target in pairs]


def _typed(question: Grid, cells: list[list[float]]) -> dict[str, str]:
    texts = [rounded(value, question.decimals) for value in chain(*cells)]
    return dict(zip(_labels(question), texts, strict=True))


def _cell(sheet: Sheet, field: str, label: str) -> SafeString:
    # A plain count is unambiguous and a cell has little room, so do not repeat how it was read.
    read_as = NOTHING if sheet.value(field).isdecimal() else sheet.read_as(field)
    return joined([sheet.box(field, plain(label)), sheet.badge(field), read_as, sheet.remarks(field)])


def _table(question: Grid, cells: Sequence[SafeString], **context: object) -> SafeString:
    width = len(question.columns)
    return render(
        "grid",
        row_axis=question.row_axis,
        column_axis=question.column_axis,
        columns=question.columns,
        width=str(width),
        height=str(len(question.rows)),
        rows=[(row, cells[index * width : (index + 1) * width]) for index, row in enumerate(question.rows)],
        **context,
    )


class GridKind(QuestionKind[Grid]):
    name = "grid"
    schema = Grid

    def inputs(self, question: Grid, sheet: Sheet) -> SafeString:
        hint = f"Round to {places(question.decimals)}." if question.decimals else "Give whole numbers."
        return _table(question, [_cell(sheet, *each) for each in _labels(question).items()], hint=hint)

    def read(self, question: Grid, fields: Fields) -> ParsedFields:
        return {
            field: read_number(
                fields.get(field, ""), label, whole=question.decimals == 0, wording=question.prompt
            )
            for field, label in _labels(question).items()
        }

    def judge(self, question: Grid, parsed: ParsedFields, known: Known) -> Judgement:
        for name, each, key in zip(
            chain(*question.names), parsed.values(), chain(*question.cells), strict=False
        ):
            known[name] = key if each.value is None else each.value
        right = _agreement(question, parsed, question.cells)
        marks = [
            each.mark(field, float(fits)) for (field, each), fits in zip(parsed.items(), right, strict=True)
        ]
        share = sum(right) / len(right)
        met = (each for each in question.responses if all(_agreement(question, parsed, each.cells)))
        if share < 1 and (response := next(met, None)):
            share = max(share, response.credit)
            marks.append(Mark(field=WHOLE, share=share, feedback=response.feedback, mistake=response.mistake))
        return Judgement(share, marks)

    def reveal(self, question: Grid) -> SafeString:
        return _table(question, [escape(text) for text in self.key_fields(question).values()])

    def key_fields(self, question: Grid) -> dict[str, str]:
        return _typed(question, question.cells)

    def width(self, question: Grid) -> int:
        return len(question.rows) * len(question.columns)

    def fill(self, question: Grid, answers: Sequence[str]) -> dict[str, str]:
        return dict(zip(_labels(question), answers, strict=True))

    def response_fields(self, question: Grid) -> Iterator[tuple[Response, dict[str, str]]]:
        for response in question.responses:
            yield response, _typed(question, response.cells)

    def flaws(self, question: Grid, known: Known) -> Iterator[str]:
        yield from repeats("row", question.rows)
        yield from repeats("column", question.columns)
        if question.decimals == 0 and not all(map(is_whole, chain(*question.cells))):
            yield "A cell is not a whole number, so the grid needs `decimals`."
        for name, key in zip(chain(*question.names), chain(*question.cells), strict=False):
            yield from declare(name, key, known)
