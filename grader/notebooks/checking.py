"""Finds what is wrong with an instructor's notebook, by grading its solution and its blank handout."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from grader.notebooks.cells import read_cells
from grader.notebooks.handout import handout_notebook
from grader.notebooks.homework import Homework, Question, Test
from grader.notebooks.submission import Step, solution_steps, steps
from grader.runs.notebooks import NotebookRun, Sandboxes
from grader.runs.programs import Cell
from grader.sandbox.libraries import imports_in
from grader.schema import Limits

_MARKER = re.compile(
    r"#+ *(?:(?:BEGIN|END)[ _]*(?:SOLUTIONS?|HIDDEN[ _]*TESTS?|TEST CONFIG)\b|(?-i:HIDDEN)\b)"
    r"|\S +# *solution *$",
    re.I | re.M,
)
_WRITTEN_SOLUTION = re.compile(r"^ *\*\*solution:?\*\*:? *\S", re.I | re.M)
_APART = (
    "this test passes inside the notebook, but cannot run apart from it, as every test must here. A test "
    "cannot compare the student's own objects with == or <, replace their variables in hidden lines, or load "
    "their code or pickles from a file."
)

# A failure that follows from an earlier cell's goes unreported until that one is forgotten.
_BEFORE_TESTS = """
from grader.inside.failures import lost as _lost
from grader.notebooks.local_check import failure as _failure
_lost.clear()
_scope = dict(globals())
"""


class Finding(NamedTuple):
    message: str
    is_error: bool


def findings(
    sandboxes: Sandboxes, homework: Homework, limits: Limits, given: Mapping[str, str]
) -> Iterator[Finding]:
    """Yield the homework's errors and warnings. `given` has each Python file that students get, by path."""
    yield from _leftovers(homework, given)
    solution = NotebookRun(sandboxes, homework, solution_steps(homework), limits, True, is_trusted=True).run()
    yield from _solution(solution)
    cells = read_cells(handout_notebook(homework))
    yield from _blank(NotebookRun(sandboxes, homework, steps(homework, cells), limits, hidden=True).run())
    for path, number in homework.missing_config.items():
        message = f"`{path}` was not found, so any seed, files or test format in it are not used."
        yield _about(homework, number, f"{message} Put it beside the notebook.", is_error=False)
    if not homework.points:
        yield Finding("Every question is worth 0 points.", is_error=False)


def _about(homework: Homework, number: int, message: str, is_error: bool) -> Finding:
    return Finding(f"{homework.name_of_cell(number)}: {message}", is_error)


def _solution(run: NotebookRun) -> Iterator[Finding]:
    homework = run.homework
    for name, problem in run.problems.items():
        yield _about(homework, int(name.split()[1]), f"it fails in the solution.\n{problem}", is_error=False)
    failed = {number for number, test in run.tests.items() if test.share < 1}
    if not failed:
        return
    together = NotebookRun(run.sandboxes, homework, list(_as_cells(run.steps)), run.limits, True).run()
    for question in homework.questions:
        for test in (test for test in question.tests if test.number in failed):
            detail = run.tests[test.number].detail
            problem = (
                "the solution fails this test." if f"test {test.number}" in together.problems else _APART
            )
            if "Expected: no output" in detail:
                detail += "\nOtter expects a test's saved output. Run the cell, and save the notebook."
            yield _about(
                homework, test.number, f"in {question.title}, {problem}\n{detail}".strip(), is_error=True
            )


def _as_cells(steps: Iterable[Step]) -> Iterator[Cell]:
    """Yield the steps with each test as a cell, to run in the notebook's own process."""
    for step in steps:
        if not isinstance(step, Question):
            yield step
            continue
        yield Cell("scope", _BEFORE_TESTS)
        for test in step.tests:
            call = f"assert not _failure({test.code!r}, {test.expected_output!r}, _scope)"
            yield Cell(f"test {test.number}", test.code if test.style == "cell" else call)


def _blank(run: NotebookRun) -> Iterator[Finding]:
    homework = run.homework
    passed = [
        (question, test)
        for question in homework.questions
        for test in question.tests
        if run.tests[test.number].outcome == "passed"
    ]
    for question, test in passed:
        worth = f", and earns {test.points:.3g} of its {question.points:g} points" if test.points else ""
        yield _about(
            homework, test.number, f"the blank handout passes this test of {question.title}{worth}.", False
        )
    if homework.tested_points and len(passed) == len(homework.tests):
        yield Finding(
            "The blank handout earns full marks. Are the solutions marked as solutions?", is_error=True
        )


def _leftovers(homework: Homework, given: Mapping[str, str]) -> Iterator[Finding]:
    code = [part for part in homework.parts if part.type == "code" and part.handout]
    for part in code:
        if marker := _MARKER.search(part.handout or ""):
            message = f"the handout still has “{marker[0].strip()}”, which is not how this markup hides code."
            yield _about(homework, part.number, message, is_error=True)
        elif (
            part.role == "answer"
            and part.handout == part.solution
            and _is_only_answer(homework, part.question)
        ):
            message = "students get this answer as it is, since no line of it is marked as a solution."
            yield _about(homework, part.number, message, is_error=False)
    for part in homework.parts:
        if part.type == "markdown" and _WRITTEN_SOLUTION.search(part.handout or ""):
            yield _about(
                homework, part.number, "this looks like a solution, and is in the handout.", is_error=False
            )
    public = [*(part.handout or "" for part in homework.parts), *given.values()]
    public += [test.visible_code for test in homework.tests]
    for test in homework.tests:
        hidden = _hidden_code(test)
        if len(hidden) > 20 and any(hidden in text for text in public):
            yield _about(
                homework, test.number, "students can read this hidden test elsewhere.", is_error=False
            )
        for name in sorted(name for name in imports_in(hidden) if f"{name}.py" in given):
            message = (
                f"this hidden test uses {name}.py, which students get. To hide it, move it to `test_files`."
            )
            yield _about(homework, test.number, message, is_error=False)


def _is_only_answer(homework: Homework, question: str) -> bool:
    answers = (part for part in homework.parts if part.question == question and part.role == "answer")
    return bool(question) and all(part.handout == part.solution for part in answers)


def _hidden_code(test: Test) -> str:
    lines = (line for number, line in enumerate(test.code.split("\n"), 1) if number in test.hidden_lines)
    return "\n".join(line for line in lines if not line.lstrip().startswith("#")).strip()
