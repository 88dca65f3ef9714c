"""A result as plain text, for a terminal."""

from textwrap import indent

from exercises.model_report import headline, metric_rows
from grader.results import PARTS, Result, rounded


def result_text(name: str, result: Result, *, practice: bool = False) -> str:
    """Return the text, whose first line has the file's `name`, the verdict and the points."""
    score = result.shown_score
    points = "" if score is None else f", {rounded(score):g} of {result.max_score:g} points"
    provisional = f" ({'practice' if practice else 'provisional'})" if points and result.score is None else ""
    lines = [f"{name or 'Answer'}: {result.verdict}{points}{provisional}", result.message, *result.notes]
    for mark in result.marks:
        lines += [mark.read_as and f"{mark.field}: {mark.read_as}", mark.feedback]
    for number, case in enumerate(result.cases, 1):
        if case.outcome != "passed":
            shown = (
                f"{case.call} gave {case.returned or 'nothing'}, expected {case.expected}"
                if case.visible
                else ""
            )
            lines.append(
                " ".join(filter(None, [f"Case {number} {case.outcome}:", case.exception, shown, case.hint]))
            )
    for question in result.questions:
        is_known = score is not None and not question.hidden_left_out
        earned = f"{rounded(question.earned):g} of {question.points:g}. " * is_known
        lines.append(f"{question.title}: {earned}{question.summary}")
        lines += [indent(f"{test.detail}\n{test.hint}".strip(), "    ") for test in question.failures]
    if result.written_points:
        lines.append(f"Points for written questions, which staff mark: {result.written_points:g}.")
    return "\n".join(filter(None, [*lines, *_metric_table(result), result.output.rstrip()]))


def _metric_table(result: Result) -> list[str]:
    if not (parts := [part for part in PARTS if part in result.metrics]):
        return []
    measured = metric_rows(result, parts, headline(result))
    rows = [["", *parts], *([label, *(value for value, _ in cells)] for label, cells in measured)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
