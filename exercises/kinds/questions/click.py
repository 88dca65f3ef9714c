"""A point on a plot, given by clicking, by arrow keys or as two numbers."""

import json
from collections.abc import Iterator, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString

from exercises import markup
from exercises.arithmetic import written
from exercises.kinds.questions.base import Known, QuestionKind, figure_flaws
from exercises.kinds.questions.fields import ANSWER, Fields, Judgement, ParsedField, ParsedFields
from exercises.kinds.questions.number import read_number
from exercises.kinds.questions.sheet import Sheet, data_table, image, render
from grader.questions import Click, Region, Response

Point = tuple[float, float]


def _holds(region: Region, point: Point) -> bool:
    return region.x[0] <= point[0] <= region.x[1] and region.y[0] <= point[1] <= region.y[1]


def _clipped(question: Click, region: Region) -> tuple[Point, Point]:
    """Return the lower left and upper right corners of the part of a region that the axes show."""
    axes = question.axes
    low = max(region.x[0], axes.x[0]), max(region.y[0], axes.y[0])
    return low, (min(region.x[1], axes.x[1]), min(region.y[1], axes.y[1]))


def _inside(question: Click, region: Region, x: float = 0.5, y: float = 0.5) -> Point:
    low, high = _clipped(question, region)
    return low[0] + x * (high[0] - low[0]), low[1] + y * (high[1] - low[1])


def _typed(point: Point) -> dict[str, str]:
    return {"x": written(point[0], 10), "y": written(point[1], 10)}


def _on_picture(question: Click, point: Point) -> Point:
    """Return a point's position in per cent of the picture's width and height, from its upper left."""

    def along(value: float, axis: Point, frame: Point) -> float:
        return 100 * (frame[0] + (value - axis[0]) / (axis[1] - axis[0]) * (frame[1] - frame[0]))

    axes, frame = question.axes, question.frame
    return along(point[0], axes.x, frame.x), 100 - along(point[1], axes.y, frame.y)


def _bounds(question: Click, low: Point, high: Point) -> str:
    x, y = (f"from {written(low[axis], 4)} to {written(high[axis], 4)}" for axis in (0, 1))
    return f"{question.x_label} {x}" + ("" if question.x_only else f" and {question.y_label} {y}")


def _extent(question: Click) -> str:
    return _bounds(question, *_clipped(question, question.axes))


def _point(question: Click, x_text: str, y_text: str) -> ParsedField:
    x = read_number(x_text, question.x_label, wording=question.x_label)
    y = read_number(y_text, question.y_label, wording=question.y_label)
    if question.x_only:
        y = ParsedField(value=None if x.value is None else sum(question.axes.y) / 2)
    if x.error or y.error:
        return x if x.error else y
    if x.value is None and y.value is None:
        return ParsedField()
    if x.value is None or y.value is None:
        return ParsedField(
            x.label if x.value is None else y.label, error="A point needs both of its numbers."
        )
    if not _holds(question.axes, (x.value, y.value)):
        return ParsedField(error=f"That point is off the plot, which shows {_extent(question)}.")
    read_as = x.read_as if question.x_only else f"({x.read_as}, {y.read_as})"
    return ParsedField(value=(x.value, y.value), read_as=read_as)


def _response(question: Click, point: Point) -> Response:
    if any(_holds(target, point) for target in question.targets):
        return Response(credit=1)
    return next((each for each in question.responses if _holds(each.region, point)), Response())


class ClickKind(QuestionKind[Click]):
    name = "click"
    schema = Click

    def inputs(self, question: Click, sheet: Sheet) -> SafeString:
        point = _point(question, sheet.value("x"), sheet.value("y")).value
        return render(
            "click",
            id=sheet.id("plot"),
            prompt=sheet.id("prompt"),
            image=image(question.plot),
            caption=question.plot.caption,
            table=data_table(question.plot),
            scales=json.dumps(
                {axis: [*getattr(question.axes, axis), *getattr(question.frame, axis)] for axis in "xy"}
            ),
            extent=_extent(question),
            marker=point and [f"{share:.2f}%" for share in _on_picture(question, point)],
            coordinates=[
                (axis, sheet.id(axis), label, sheet.box(axis))
                for axis, label in (("x", question.x_label), ("y", question.y_label))
                if axis == "x" or not question.x_only
            ],
            badge=sheet.badge(ANSWER),
            read_as=sheet.read_as(ANSWER),
            remarks=sheet.remarks(ANSWER),
        )

    def read(self, question: Click, fields: Fields) -> ParsedFields:
        return {ANSWER: _point(question, fields.get("x", ""), fields.get("y", ""))}

    def judge(self, question: Click, parsed: ParsedFields, known: Known) -> Judgement:
        answer = parsed[ANSWER]
        response = _response(question, answer.value) if answer.value else Response()
        return Judgement.of(answer.mark_as(ANSWER, response))

    def reveal(self, question: Click) -> SafeString:
        corners = [_clipped(question, target) for target in question.targets]
        boxes = []
        for low, high in corners:
            (left, bottom), (right, top) = _on_picture(question, low), _on_picture(question, high)
            boxes.append([f"{share:.2f}%" for share in (left, top, right - left, bottom - top)])
        # A region made of many strips is better seen than listed.
        listed = ", or ".join(_bounds(question, *each) for each in corners[:3])
        return format_html(
            "<p>Any point in the shaded area{} {}.</p>{}",
            ":" if len(corners) <= 3 else ", such as",
            markup.inline(listed),
            render("target", image=image(question.plot), boxes=boxes),
        )

    def key_fields(self, question: Click) -> dict[str, str]:
        return _typed(_inside(question, question.targets[0]))

    def width(self, question: Click) -> int:
        return 2

    def fill(self, question: Click, answers: Sequence[str]) -> dict[str, str]:
        return {"x": answers[0], "y": answers[1]}

    def response_fields(self, question: Click) -> Iterator[tuple[Response, dict[str, str]]]:
        for response in question.responses:
            # A near miss is often a region around the target.
            tries = [
                _inside(question, response.region, x, y) for x in (0.5, 0.02, 0.98) for y in (0.5, 0.02, 0.98)
            ]
            yield (
                response,
                _typed(next((each for each in tries if _response(question, each) is response), tries[0])),
            )

    def flaws(self, question: Click, known: Known) -> Iterator[str]:
        yield from figure_flaws([question.plot])
        if not all(0 <= share <= 1 for share in (*question.frame.x, *question.frame.y)):
            yield "`frame` holds shares of the picture, from 0 to 1."
        if not all(_holds(question.axes, _inside(question, target)) for target in question.targets):
            yield "A target lies off the plot."
