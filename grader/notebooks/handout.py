"""Writes the notebook that students get, and the one that holds the solution."""

import json
from typing import Any

from grader.notebooks.homework import Homework, Part

SETUP_MARK = "# Run this cell first. It defines grader.check, which runs a question's visible tests."
# Runs in the student's own Jupyter, so it needs only the standard library.
_SETUP = '''
class grader:
    tests = TESTS

    def check(name):
        import ast, contextlib, inspect, io, re, traceback

        def tidy(text):
            return re.sub(r"np\\.(True|False)_|np\\.(?:u?int|float)\\d+\\((.*?)\\)", r"\\1\\2", text).split()

        scope, failures = dict(globals()), []
        for code, expected in grader.tests[name]:
            printed, statements = io.StringIO(), ast.parse(code).body
            try:
                with contextlib.redirect_stdout(printed):
                    for node in statements[:1] if expected is None else statements:
                        if isinstance(node, ast.Expr):
                            value = eval(compile(ast.Expression(node.value), name, "eval"), scope)
                            if value is not None:
                                print(repr(value))
                        else:
                            exec(compile(ast.Module([node], []), name, "exec"), scope)
                    if expected is None:
                        test = scope[statements[0].name]
                        names = inspect.signature(test).parameters
                        test(*[scope if each == "env" else scope.get(each) for each in names])
            except Exception as error:
                failures.append(f"{code}\\n{traceback.format_exception_only(type(error), error)[-1]}")
            else:
                if expected is not None and tidy(printed.getvalue()) != tidy(expected):
                    failures.append(f"{code}\\nExpected: {expected.strip()}\\nGot: {printed.getvalue()}")
        count = len(grader.tests[name])
        print(f"{name}: {count - len(failures)} of {count} visible tests passed.", *failures, sep="\\n\\n")

    def check_all():
        for name in grader.tests:
            grader.check(name)
'''


def handout_notebook(homework: Homework) -> bytes:
    """Return the .ipynb file with no solution, hidden test or saved output."""
    cells = [_cell(part, part.handout) for part in homework.parts if part.handout is not None]
    return _notebook([_setup(homework), *cells] if homework.markup == "otter" and homework.tests else cells)


def solution_notebook(homework: Homework) -> bytes:
    """Return the handout as a student with the instructor's answers would hand it in."""
    return _notebook([_cell(part, part.solution) for part in homework.parts if part.solution is not None])


def _setup(homework: Homework) -> dict[str, Any]:
    tests = {
        question.name: [
            (test.code, None if test.style == "function" else test.output)
            for test in question.tests
            if not test.hidden_lines
        ]
        for question in homework.questions
    }
    part = Part(number=0, id="foldwise-setup", type="code", solution=None, handout=None)
    # Jupyter and Colab fold the cell away.
    part.metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return _cell(part, SETUP_MARK + _SETUP.replace("TESTS", repr(tests), 1))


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
