"""The notebook that a student starts a coding exercise from, and the client that it submits with."""

import ast
import json
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from exercises.definitions import Definition
from exercises.kinds.function import FunctionTask
from exercises.kinds.model import ModelTask
from grader.notebooks.cells import NotebookCell
from grader.runs.values import Comparison

CLIENT = "foldwise_client.py"
# The ids of the cells that are added to every notebook begin with this.
CELL_PREFIX = "foldwise-client-"
_CONNECT = """\
# Run this first. It asks for a token only when it has files to download.
try:
    import foldwise_client
except ImportError:
    import importlib, urllib.request
    urllib.request.urlretrieve({client_url!r}, {client!r})
    importlib.invalidate_caches()
    import foldwise_client
foldwise_client.connect({page!r}, files={files!r})"""
# Commented out, so that "Run all" spends no attempt.
_SUBMIT = """\
# To try your work on the site for free, or to hand it in, take the # off one of these lines.
# foldwise_client.run({file})
# foldwise_client.submit({file})"""

Cell = dict[str, Any]


@cache
def client_source() -> bytes:
    """Return the client as one file, with the modules of ours that it imports written into it."""
    parts = []
    for module in ("exercises.client", "grader.runs.values", "grader.runs.encoding"):
        spec = find_spec(module)
        assert spec and spec.origin
        lines = (text := Path(spec.origin).read_text()).splitlines(keepends=True)
        start = ast.parse(text).body[0].end_lineno
        code = "".join(line for line in lines[start:] if not line.startswith("from grader."))
        parts.append(("".join(lines[:start]), code))
    (docstring, client), *imported = parts
    return "\n".join([docstring, *(code for _, code in imported), client]).encode()


def notebook_name(definition: Definition) -> str:
    return definition.spec.source if definition.notebook else f"{definition.slug}.ipynb"


def starter_files(definition: Definition) -> dict[str, str]:
    """Return the digest of each file that lies beside the starter notebook, by its path."""
    files = definition.given | definition.downloads
    return {path: digest for path, digest in files.items() if path != notebook_name(definition)}


def starter_notebook(definition: Definition, page: str, handout: bytes | None) -> bytes:
    """Return the .ipynb file for the exercise at the address `page`. A notebook exercise has a `handout`."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    empty = {"cells": [], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    notebook: dict[str, Any] = json.loads(handout) if handout else empty
    files = sorted({path.partition("/")[0] for path in starter_files(definition)})
    connect = _CONNECT.format(client_url=urljoin(page, f"/{CLIENT}"), client=CLIENT, page=page, files=files)
    takes_code = ".ipynb" in definition.spec.suffixes
    heading = _cell("heading", f"# {definition.header.title}\n\n{definition.spec.prompt}", "markdown")
    notebook["cells"] = [
        *([] if handout else [heading]),
        _cell("connect", connect),
        *(notebook["cells"] or _task_cells(definition)),
        _cell("submit", _SUBMIT.format(file="" if takes_code else '"predictions.csv"')),
    ]
    return json.dumps(notebook, indent=1).encode()


def starter_code(definition: Definition) -> list[str]:
    """Return the code that every student is given, in any form."""
    if definition.notebook:
        given = [part.handout or "" for part in definition.notebook.parts if part.type == "code"]
    else:
        given = ["".join(cell["source"]) for cell in _task_cells(definition)]
    return [_CONNECT.format(client_url="", client=CLIENT, page="", files=[]), *given]


def _task_cells(definition: Definition) -> list[Cell]:
    task, answer = definition.spec, _cell("answer", definition.files.get("starter.py", ""))
    if isinstance(task, ModelTask):
        return [_cell("data", _loading(definition.facts)), answer]
    has_checks = any(case.visible for case in task.cases)
    return [answer, *([_cell("checks", _checks(task, definition.expected))] if has_checks else [])]


def _loading(facts: dict[str, Any]) -> str:
    """Return code that reads the training rows into the values that `train` is called with."""
    has_labels = not facts.get("unsupervised")
    if facts.get("arrays"):
        lines = ["import numpy as np\n", 'data = np.load("train.npz")', 'X = data["X"]']
        return "\n".join(lines + ['y = data["y"]'] * has_labels)
    lines = ["import pandas as pd\n", 'X = pd.read_csv("train.csv")']
    return "\n".join([*lines, *[f"y = X.pop({facts['target']!r})"] * has_labels, "X.head()"])


def _checks(task: FunctionTask, expected: list[Any]) -> str:
    cases = [
        {"call": f"{task.function}({case.arguments()})"}
        | ({"raises": case.raises} if case.raises else {"returns": value})
        | ({"hint": case.hint} if case.hint else {})
        for case, value in zip(task.cases, expected, strict=True)
        if case.visible
    ]
    settings = vars(task.comparison).items() - vars(Comparison()).items()
    lines = "".join(f"    {case!r},\n" for case in cases)
    options = "".join(f", {name}={value!r}" for name, value in sorted(settings))
    return (
        f"# The visible cases. They run here, and cost nothing.\nfoldwise_client.check([\n{lines}]{options})"
    )


def _cell(name: str, source: str, cell_type: str = "code") -> Cell:
    lines = source.strip("\n").splitlines(keepends=True)
    # Colab keeps a cell's id in its metadata.
    cell = {"cell_type": cell_type, "id": CELL_PREFIX + name, "metadata": {"id": CELL_PREFIX + name}}
    return (
        cell | {"source": lines} | ({"execution_count": None, "outputs": []} if cell_type == "code" else {})
    )


def is_client_cell(cell: NotebookCell) -> bool:
    """Return whether a cell only calls the client. It comes last, and would pass for part of an answer."""
    lines = [line for line in cell.source.splitlines() if line.strip()]
    calls_only = all(line.startswith(("#", "foldwise_client.")) for line in lines)
    return calls_only and (cell.id.startswith(CELL_PREFIX) or "foldwise_client." in cell.source)


def with_client_cells_emptied(cells: list[NotebookCell]) -> list[NotebookCell]:
    """Return the cells, each still in its place, with nothing in those that only call the client."""
    return [replace(cell, source="", outputs=[]) if is_client_cell(cell) else cell for cell in cells]
