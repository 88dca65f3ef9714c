"""Reads nbgrader's markup: each cell's metadata, and the delimited regions inside cells."""

import re
from collections.abc import Iterator

from grader.notebooks.cells import CellError, NotebookCell
from grader.notebooks.fields import read_name, read_points
from grader.notebooks.homework import Homework, Part, Question, Test

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
_FLAGS = ("grade", "solution", "locked", "task")
# The `grade_id` that nbgrader gives a cell until its author types one.
_MADE_UP_ID = re.compile(r"cell-[0-9a-f]{12,}")


def read(cells: list[NotebookCell]) -> Homework:
    parts: list[Part] = []
    questions: dict[str, Question] = {}
    prompt = ""
    for cell in cells:
        parts.append(part := _part(cell))
        marks = cell.nbgrader
        if marks.get("grade") or marks.get("task"):
            part.question = read_name(cell, marks.get("grade_id"), "grade_id", questions)
            points = read_points(cell, marks.get("points", 0))
            question = questions[part.question] = Question(name=part.question, points=points)
            if part.role == "check":
                question.tests = [_test(cell, points)]
            else:
                question.written = True
                question.prompt = (part.handout or "") if marks.get("task") else prompt
            if _MADE_UP_ID.fullmatch(question.name):
                question.label = f"Graded cell {len(questions)}"
                part.handout = _labelled(part, question.label)
        if cell.type == "markdown" and part.role == "given":
            prompt = part.handout or ""
    return Homework(markup="nbgrader", parts=parts, questions=list(questions.values()))


def _labelled(part: Part, label: str) -> str:
    """Return the handout's cell with the label by which students find it from their results."""
    if part.type != "code":
        return f"**{label}**\n\n{part.handout}"
    text = part.handout or ""
    # A cell magic must come first.
    return f"{text}\n# {label}" if text.lstrip().startswith("%%") else f"# {label}\n{text}"


def _part(cell: NotebookCell) -> Part:
    marks = cell.nbgrader
    is_test = bool(marks.get("grade") and not marks.get("solution") and not marks.get("task"))
    if is_test and cell.type != "code":
        raise CellError(cell, "a graded cell must be code, or be marked as an answer or a task.")
    if not is_test and any(_regions(cell, "HIDDEN TESTS")):
        raise CellError(cell, "it has hidden tests, but is not marked as “Autograder tests”.")
    has_solution = any(_regions(cell, "SOLUTION"))
    stub = CODE_STUB if cell.type == "code" else TEXT_STUB
    handout = stub if marks.get("solution") and not has_solution else "\n".join(_public_lines(cell, stub))
    is_answer = not is_test and bool(marks.get("solution") or has_solution)
    locked = not is_answer and any(marks.get(flag) for flag in _FLAGS)
    kept = {flag: bool(marks.get(flag)) for flag in _FLAGS} | {"grade_id": str(marks.get("grade_id", ""))}
    return Part(
        number=cell.number,
        id=cell.id,
        type=cell.type,
        role="check" if is_test else "answer" if is_answer else "given",
        solution=handout if is_test else cell.source,
        handout=handout,
        locked=locked,
        metadata={"nbgrader": kept} if marks.get("grade_id") else {},
        attachments=cell.attachments,
    )


def _public_lines(cell: NotebookCell, stub: str) -> Iterator[str]:
    lines = cell.source.split("\n")
    solutions = list(_regions(cell, "SOLUTION"))
    starts = {region.start for region in solutions}
    removed = {
        number
        for region in (*solutions, *_regions(cell, "HIDDEN TESTS"), *_regions(cell, "MARK SCHEME"))
        for number in region
    }
    for number, line in enumerate(lines, 1):
        if number in starts:
            indent = line[: len(line) - len(line.lstrip())]
            yield from (indent + each for each in stub.split("\n"))
        elif number not in removed:
            yield line


def _regions(cell: NotebookCell, name: str) -> Iterator[range]:
    """Yield the numbers of the lines from each BEGIN to its END."""
    start = 0
    for number, line in enumerate(cell.source.split("\n"), 1):
        if f"BEGIN {name}" in line:
            if start:
                raise CellError(cell, f"line {number} has a second BEGIN {name} before the first has ended.")
            start = number
        elif f"END {name}" in line:
            if not start:
                raise CellError(cell, f"line {number} has END {name} with no BEGIN {name}.")
            yield range(start, number + 1)
            start = 0
    if start:
        raise CellError(cell, f"line {start} has BEGIN {name} with no END {name}.")


def _test(cell: NotebookCell, points: float) -> Test:
    if re.search(r"(?m)^[ \t]*#+ *(HASHED +)?AUTOTEST", cell.source):
        raise CellError(cell, "AUTOTEST lines are not supported. Write each out as an `assert`.")
    if any(_regions(cell, "SOLUTION")):
        raise CellError(cell, "a test cell cannot hold a solution. Move it to an answer cell.")
    return Test(
        number=cell.number,
        source=cell.source,
        code=cell.source,
        style="cell",
        hidden_lines=[number for region in _regions(cell, "HIDDEN TESTS") for number in region],
        points=points,
    )
