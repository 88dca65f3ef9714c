"""Reads an instructor's notebook, whichever markup it is in."""

import re
from collections.abc import Callable

from grader.notebooks import nbgrader, otter
from grader.notebooks.cells import read_cells
from grader.notebooks.homework import MOST_TESTS, Homework
from grader.results import Unreadable

MOST_CODE = 1_000_000


def read_homework(content: bytes, read_file: Callable[[str], str | None] = lambda _: None) -> Homework:
    """Read an instructor's notebook. `read_file` reads a path relative to it, for Otter's `config_file`."""
    cells = read_cells(content)
    if sum(len(cell.source) for cell in cells if cell.type == "code") > MOST_CODE:
        raise Unreadable(f"The notebook has more than {MOST_CODE:,} characters of code.")
    homework = otter.read(cells, read_file) if otter.is_used_in(cells) else nbgrader.read(cells)
    if not homework.questions:
        raise Unreadable(
            "The notebook has no question. Use the instructor's copy, with Otter Assign's “BEGIN QUESTION” "
            "blocks and their tests, or with nbgrader's graded cells."
        )
    if len(homework.tests) > MOST_TESTS:
        raise Unreadable(f"The notebook has more than {MOST_TESTS:,} tests.")
    _make_ids_unique(homework)
    return homework


def _make_ids_unique(homework: Homework) -> None:
    used: set[str] = set()
    for position, part in enumerate(homework.parts):
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", part.id):
            part.id = f"cell-{position}"
        while part.id in used:
            part.id = f"cell-{(position := position + len(homework.parts))}"
        used.add(part.id)
