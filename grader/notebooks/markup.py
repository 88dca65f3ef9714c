"""Reads an instructor's notebook, whichever markup it is in."""

import hashlib
import json
import re
from collections import Counter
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
    """Give a cell with no id of its own one that comes from what it holds.

    An id from its position would name another cell in another homework, or once a cell has been added.
    """
    used: set[str] = set()
    twins: Counter[str] = Counter()
    for part in homework.parts:
        while part.id in used or not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", part.id):
            held = json.dumps([part.question, part.metadata, part.type, part.role, part.handout])
            twins[held] += 1
            part.id = f"cell-{hashlib.sha256(held.encode()).hexdigest()[:16]}-{twins[held]}"
        used.add(part.id)
