"""Writes the notebook that students get."""

import json
from pathlib import Path
from typing import Any

from grader.notebooks import local_check
from grader.notebooks.homework import Homework, Part

SETUP_MARK = "# Run this cell first. It defines grader.check, which runs a question's visible tests."


def handout_notebook(homework: Homework) -> bytes:
    """Return the .ipynb file with no solution, hidden test or saved output."""
    cells = [_cell(part, part.handout) for part in homework.parts if part.handout is not None]
    return _notebook([_setup(homework), *cells] if homework.markup == "otter" and homework.tests else cells)


def _setup(homework: Homework) -> dict[str, Any]:
    tests = {
        question.name: [(test.code, test.expected_output) for test in question.tests if not test.hidden_lines]
        for question in homework.questions
    }
    part = Part(number=0, id="foldwise-setup", type="code", solution=None, handout=None)
    # Jupyter and Colab fold the cell away.
    part.metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    code = Path(local_check.__file__).read_text().split('"""', 2)[2].strip()
    # A namespace of its own keeps its imports from meeting the student's variables.
    lines = [
        SETUP_MARK,
        f"exec({code!r}, _checks := {{}})",
        f"grader = _checks['Grader']({tests!r}, globals())",
    ]
    return _cell(part, "\n".join(lines))


def _cell(part: Part, source: str) -> dict[str, Any]:
    metadata = part.metadata | {"id": part.id}
    if part.locked or part.role == "check":
        metadata |= {"editable": False, "deletable": False}
    cell: dict[str, Any] = {"cell_type": part.type, "id": part.id, "metadata": metadata}
    if part.type == "code":
        cell |= {"execution_count": None, "outputs": []}
    elif used := {name: image for name, image in part.attachments.items() if f"attachment:{name}" in source}:
        cell["attachments"] = used
    return cell | {"source": source.splitlines(keepends=True)}


def _notebook(cells: list[dict[str, Any]]) -> bytes:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()
