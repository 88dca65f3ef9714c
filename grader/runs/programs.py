"""Reads an uploaded script or notebook into cells of source text.

Nothing here parses Python: the parser's cost on hostile text has no firm bound, so that is the child's job.
"""

import difflib
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath

from grader.decoding import decode
from grader.notebooks.cells import MOST_BYTES, read_cells, tidy
from grader.results import Unreadable

MOST_CODE = 500_000
MOST_CELLS = 2000


@dataclass(frozen=True)
class Cell:
    # "cell 3", counting code cells from 1, or a script's file name.
    name: str
    source: str


@dataclass(frozen=True)
class Program:
    cells: tuple[Cell, ...]
    notebook: bool = False

    @property
    def text(self) -> str:
        if not self.notebook:
            return self.cells[0].source
        return "\n".join(f"# %% {cell.name}\n{cell.source.rstrip()}\n" for cell in self.cells)

    def place(self, cell: Cell, line: int) -> str:
        return f"{cell.name}, line {line}" if self.notebook else f"line {line}"


def script(name: str, source: str) -> Program:
    return Program((Cell(name, source),))


def read_program(filename: str, content: bytes) -> Program:
    name = PureWindowsPath(re.sub(r"[^\w ./\\()-]", "_", filename.strip())).name[-100:]
    if not name.lower().endswith((".py", ".ipynb")):
        raise Unreadable(f"Send a Python file (.py) or a notebook (.ipynb). This file is named “{name}”.")
    if len(content) > MOST_BYTES:
        raise Unreadable(f"The file is over {MOST_BYTES >> 20} MB. If it is a notebook, clear its outputs.")
    if name.lower().endswith(".ipynb") or re.match(rb'\W{1,20}"(cells|nbformat|metadata)":', content):
        program = _read_notebook(content)
    else:
        program = script(name, tidy(decode(content)))
    if sum(len(cell.source) for cell in program.cells) > MOST_CODE:
        raise Unreadable(f"There are more than {MOST_CODE:,} characters of code.")
    if not any(cell.source.strip() for cell in program.cells):
        raise Unreadable("There is no code in the file.")
    if any("\0" in cell.source for cell in program.cells):
        raise Unreadable("The code holds NUL characters. Save it as plain text, in UTF-8.")
    return program


def _read_notebook(content: bytes) -> Program:
    sources = [cell.source for cell in read_cells(content) if cell.type == "code"]
    if len(sources) > MOST_CELLS:
        raise Unreadable(f"The notebook has more than {MOST_CELLS:,} code cells.")
    return Program(
        tuple(notebook_cell(number, text) for number, text in enumerate(sources, 1)), notebook=True
    )


def notebook_cell(number: int, source: str) -> Cell:
    # Jupyter runs a cell that is indented as a whole.
    return Cell(f"cell {number}", textwrap.dedent(source) if source.lstrip("\n")[:1] in " \t" else source)


def require_function(program: Program, name: str) -> None:
    """Refuse code that cannot define `name`, without running it.

    Python has many ways to bind a name, so any mention outside a comment passes. Running the code settles
    the rest, and gives the verdict `invalid` for a function that is still missing or for a syntax error.
    """
    code = re.sub(r"(?m)^[ \t]*#.*", "", program.text)
    if not re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])|import[ \t]*\*", code):
        raise missing_function(name, re.findall(r"\bdef[ \t]+(\w{1,80})", code))


def missing_function(name: str, defined: Iterable[str]) -> Unreadable:
    names = {other.lower(): other for other in list(defined)[:500]}
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.4)
    if nearest:
        return Unreadable(
            f"The code defines no function named `{name}`. The nearest is `{names[nearest[0]]}`."
        )
    return Unreadable(
        f"The code defines no function named `{name}`. Define it at the top level, not indented."
    )
