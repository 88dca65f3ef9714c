"""Reads the cells of an .ipynb file, with the metadata and saved outputs that grading and marking use."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from grader.results import Unreadable

MOST_BYTES = 20 << 20
MOST_JSON_ITEMS = 2_000_000
MOST_CELLS = 5000
NOT_A_NOTEBOOK = (
    "The file is not a notebook that we can read. It may be cut short, or be a script or web page that was "
    "renamed. Download it again as .ipynb, from Jupyter or Colab."
)


@dataclass(frozen=True)
class NotebookCell:
    # Counting cells of every type from 1.
    number: int
    type: str
    source: str
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def first_line(self) -> str:
        return self.source.strip().partition("\n")[0].strip()

    @property
    def output(self) -> str:
        """The saved standard output and value, as plain text."""
        return "".join(_printed(as_mapping(output)) for output in self.outputs)

    @property
    def images(self) -> tuple[str, ...]:
        """The saved PNG images, in base64."""
        saved = (as_mapping(as_mapping(output).get("data")).get("image/png") for output in self.outputs)
        images = ("".join(as_text(image).split()) for image in saved)
        return tuple(image for image in images if re.fullmatch(r"[A-Za-z0-9+/=]+", image))

    @property
    def nbgrader(self) -> dict[str, Any]:
        return as_mapping(self.metadata.get("nbgrader"))


class CellError(Unreadable):
    """A fault in one cell of an instructor's notebook."""

    def __init__(self, cell: NotebookCell, problem: str) -> None:
        super().__init__(f"{cell_name(cell.number, cell.source)}: {problem}")


def cell_name(number: int, source: str) -> str:
    """Return the cell's number and first words, since Jupyter shows no numbers."""
    start = source.strip().partition("\n")[0].strip()
    return f"Cell {number}" + (f" (“{start[:50]}{'…' * (len(start) > 50)}”)" if start else "")


def read_cells(content: bytes) -> list[NotebookCell]:
    if len(content) > MOST_BYTES:
        raise Unreadable(f"The notebook is over {MOST_BYTES >> 20} MB. Clear its largest outputs.")
    if sum(map(content.count, (b",", b"[", b"{"))) > MOST_JSON_ITEMS:
        raise Unreadable("The notebook holds too much. Clear its outputs and send it again.")
    try:
        cells = json.loads(content)["cells"]
        if not isinstance(cells, list):
            raise TypeError
        read = [_cell(number, cell) for number, cell in enumerate(cells[: MOST_CELLS + 1], 1)]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Unreadable(NOT_A_NOTEBOOK) from None
    if len(read) > MOST_CELLS:
        raise Unreadable(f"The notebook has more than {MOST_CELLS:,} cells.")
    return read


def tidy(text: str) -> str:
    """Return the text with one kind of line break, and no lone surrogate, which a database would refuse."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def _cell(number: int, cell: Any) -> NotebookCell:
    source = as_text("".join(cell["source"]))
    metadata = as_mapping(cell.get("metadata"))
    return NotebookCell(
        number,
        as_text(cell["cell_type"]),
        source,
        # Colab moves a cell's id into its metadata.
        as_text(cell.get("id") or metadata.get("id")),
        metadata,
        saved if isinstance(saved := cell.get("outputs"), list) else [],
        as_mapping(cell.get("attachments")),
    )


def _printed(output: dict[str, Any]) -> str:
    if output.get("output_type") == "stream":
        return "" if output.get("name") == "stderr" else as_text(output.get("text"))
    data = as_mapping(output.get("data"))
    return "" if "image/png" in data or "text/plain" not in data else as_text(data["text/plain"]) + "\n"


def as_text(value: Any) -> str:
    """Return a notebook's text, which is a string or a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return tidy("".join(line for line in lines if isinstance(line, str))).replace("\0", "")


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
