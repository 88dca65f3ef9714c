"""Printing a result in a terminal."""

from textwrap import indent

from rich.console import Console
from rich.table import Table

from exercises.model_report import headline, metric_rows
from grader.results import PARTS, Result, rounded


def print_result(name: str, result: Result, *, practice: bool = False) -> None:
    # Students' text is never read as markup.
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    score = result.shown_score
    points = "" if score is None else f", {rounded(score):g} of {result.max_score:g} points"
    provisional = f" ({'practice' if practice else 'provisional'})" if points and result.score is None else ""
    console.print(f"{name or 'Answer'}: {result.verdict}{points}{provisional}", style="bold")
    lines = [result.message, *result.notes]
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
        lines.append(f"{question.name}: {earned}{question.summary}")
        lines += [indent(f"{test.detail}\n{test.hint}".strip(), "    ") for test in question.failures]
    if result.written_points:
        lines.append(f"Points for written questions, which staff mark: {result.written_points:g}.")
    for line in filter(None, lines):
        console.print(line)
    if parts := [part for part in PARTS if part in result.metrics]:
        table = Table("", *parts, box=None)
        for label, cells in metric_rows(result, parts, headline(result)):
            table.add_row(label, *(value for value, _ in cells))
        console.print(table)
    if result.output:
        console.print(result.output.rstrip(), style="dim")
