"""Finds the delimiters of Otter Assign's blocks, and writes those of version 0 as version 1 has them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.notebooks.cells import CellError, NotebookCell

DELIMITER = re.compile(r"#\s*(?:(BEGIN|END)\s+(QUESTION|PROMPT|SOLUTION|TESTS)|ASSIGNMENT\s+CONFIG)", re.I)
TEST_CONFIG = re.compile(r"""(?:\w\s*=\s*)?["']{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG""", re.I)
OLD_TEST = re.compile(r"##?\s*(hidden\s*)?test\s*#*$", re.I)
_IGNORED = re.compile(r"##?\s*ignore\b", re.I)
_FENCE = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)(?:^[ \t]*(```)[ \t]*$|\Z)", re.M | re.S)
_OLD_FENCE = re.compile(
    r"^[ \t]*```[ \t]*\n[ \t]*BEGIN (QUESTION|ASSIGNMENT)[ \t]*$(.*?)(```|\Z)", re.M | re.S
)
_OLD_SOLUTION = re.compile(r"^[ \t]*(<strong>|\*\*)solution:?(</strong>|\*\*)", re.I | re.M)


def is_delimiter(cell: NotebookCell) -> bool:
    return cell.type == "raw" and bool(DELIMITER.match(cell.first_line))


def has_markup(cell: NotebookCell) -> bool:
    is_fenced = cell.type == "markdown" and (_FENCE.search(cell.source) or _OLD_FENCE.search(cell.source))
    return is_delimiter(cell) or bool(is_fenced)


def is_ignored(cell: NotebookCell) -> bool:
    return bool(_IGNORED.match(cell.first_line))


def is_marked_ignored(cell: NotebookCell) -> bool:
    """Otter also ignores a cell that begins `# Ignore warnings`. A student's cell must not be lost so."""
    return bool(_IGNORED.fullmatch(cell.first_line.rstrip("# ")))


def with_raw_delimiters(cells: list[NotebookCell]) -> list[NotebookCell]:
    """Return the cells that are not ignored, with each delimiter as a raw cell of its own."""
    cells = [piece for cell in cells if not is_ignored(cell) for piece in _unfenced(cell)]
    is_old = any(cell.type == "markdown" and _OLD_FENCE.search(cell.source) for cell in cells)
    return list(_upgraded(cells)) if is_old and not any(map(is_delimiter, cells)) else cells


def _raw(cell: NotebookCell, source: str) -> NotebookCell:
    return NotebookCell(cell.number, "raw", source)


def _unfenced(cell: NotebookCell) -> Iterator[NotebookCell]:
    if cell.type != "markdown" or not _FENCE.search(cell.source):
        yield cell
        return
    end = 0
    for fence in _FENCE.finditer(cell.source):
        if not fence[2]:
            raise CellError(cell, "an ```otter block is not closed.")
        if text := cell.source[end : fence.start()].strip():
            yield replace(cell, source=text)
        yield _raw(cell, fence[1])
        end = fence.end()
    if text := cell.source[end:].strip():
        yield replace(cell, source=text)


def _is_old_test(cell: NotebookCell) -> bool:
    return cell.type == "code" and bool(OLD_TEST.match(cell.first_line) or TEST_CONFIG.match(cell.first_line))


def _is_old_solution(cell: NotebookCell) -> bool:
    return cell.type == "markdown" and bool(_OLD_SOLUTION.search(cell.source))


def _old_fence(cell: NotebookCell) -> re.Match[str] | None:
    return _OLD_FENCE.search(cell.source) if cell.type == "markdown" else None


def _upgraded(cells: list[NotebookCell]) -> Iterator[NotebookCell]:
    """Yield the cells of a version 0 notebook in version 1's markup.

    In version 0 a question is a Markdown cell with a fenced block, then an answer cell, then its tests.
    """
    waiting = cells[::-1]
    while waiting:
        cell = waiting.pop()
        if _is_old_test(cell):
            raise CellError(cell, "this test does not follow a question's answer cell or another test.")
        if not (fence := _old_fence(cell)):
            if not _is_old_solution(cell):
                yield cell
            continue
        if not fence[3]:
            raise CellError(cell, f"the ``` block with BEGIN {fence[1]} is not closed.")
        if fence[1] == "ASSIGNMENT":
            yield _raw(cell, f"# ASSIGNMENT CONFIG{fence[2]}")
            continue
        yield _raw(cell, f"# BEGIN QUESTION{fence[2]}")
        yield replace(cell, source=(cell.source[: fence.start()] + cell.source[fence.end() :]).strip())
        if waiting and not (_is_old_test(waiting[-1]) or _old_fence(waiting[-1])):
            answer = waiting.pop()
            block = "SOLUTION" if answer.type == "code" or _is_old_solution(answer) else "PROMPT"
            yield from (_raw(cell, f"# BEGIN {block}"), answer, _raw(cell, f"# END {block}"))
        yield _raw(cell, "# BEGIN TESTS")
        while waiting and _is_old_test(waiting[-1]):
            yield waiting.pop()
        yield from (_raw(cell, "# END TESTS"), _raw(cell, "# END QUESTION"))
