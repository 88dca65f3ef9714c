"""Otter Assign's markers inside a code cell: solutions, prompts and ignored lines."""

import re
from collections.abc import Iterator

from grader.notebooks.cells import CellError, NotebookCell

_DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")
_SOLUTION_LINE = re.compile(r"# ?SOLUTION")
# The targets of an assignment, such as `a, b.c` or `table["x"]`.
_TARGETS = re.compile(r"[ \t]*+(?:[\w.]++(?:\[[^\]]*+\]++)*+(?:, *+)?)++ *+=(?!=)")


def without_ignored(cell: NotebookCell) -> str:
    lines = _outside(cell, cell.source.split("\n"), "IGNORE")
    return "\n".join(line for line in lines if "# BEGIN IGNORE" not in line and not _ends(line, "# IGNORE"))


def without_solutions(cell: NotebookCell, source: str) -> str:
    kept = []
    for line in _outside(cell, source.split("\n"), "SOLUTION"):
        indent = line[: len(line) - len(line.lstrip())]
        if "# BEGIN SOLUTION NO PROMPT" in line or _ends(line, *_DROPPED):
            continue
        if "# BEGIN SOLUTION" in line:
            kept.append(f"{indent}...")
        elif _SOLUTION_LINE.search(line):
            kept.append(f"{targets[0]} ..." if (targets := _TARGETS.match(line)) else f"{indent}...")
        else:
            kept.append(line)
    return "\n".join(kept)


def _ends(line: str, *markers: str) -> bool:
    return line.rstrip().endswith(markers)


def _outside(cell: NotebookCell, lines: list[str], name: str) -> Iterator[str]:
    """Yield the lines outside the blocks of that name, and the first line of each block."""
    inside = False
    for line in lines:
        if f"# BEGIN {name}" in line:
            if inside:
                raise CellError(cell, f"it has a second # BEGIN {name} before the first has ended.")
            inside = True
            yield line
        elif f"# END {name}" in line:
            if not inside:
                raise CellError(cell, f"it has # END {name} with no # BEGIN {name}.")
            inside = False
        elif not inside:
            yield line
    if inside:
        raise CellError(cell, f"it has # BEGIN {name} with no # END {name}.")
