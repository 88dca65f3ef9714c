"""The student fills in an instructor's notebook, which is marked by its own tests."""

import re
from typing import Any, Literal

from pydantic import Field

from exercises.kinds.base import Context, Entry
from exercises.kinds.code import CodeKind, CodeTask
from grader.notebooks.cells import NotebookCell, read_cells
from grader.notebooks.marking import mark_notebook
from grader.notebooks.submission import share_of_handout
from grader.results import Result, Unreadable
from grader.runs.notebooks import Sandboxes
from grader.runs.programs import read_program
from grader.schema import Limits

# A downloaded notebook's first cell names the page of its exercise.
_CONNECTED = re.compile(r"""^foldwise_client\.connect\(["'][^"']*/exercises/([\w-]+)/""", re.M)


class NotebookTask(CodeTask):
    prompt: str = ""
    limits: Limits = Limits(cpu_seconds=60)
    source: str = Field(pattern=r"^[^/\\]+\.ipynb$")
    """The instructor's notebook, in the exercise's folder, with Otter Assign's or nbgrader's markup."""
    test_files: list[str] = Field([], max_length=200)
    """Files and folders that only the tests can read."""
    hidden_results: Literal["at_once", "after_due"] = "at_once"
    """When students see which hidden tests passed, and the points from them."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        return (".ipynb",)


def sandboxes_of(context: Context) -> Sandboxes:
    definition = context.definition
    checker = context.sandbox.using(files=definition.given | definition.test_files)
    return Sandboxes(context.sandbox, checker)


class NotebookKind(CodeKind[NotebookTask, list[NotebookCell]]):
    name = "notebook"
    schema = NotebookTask

    def hidden_files(self, question: NotebookTask) -> list[str]:
        return [question.source, *question.test_files]

    def parse(self, question: NotebookTask, entry: Entry) -> list[NotebookCell]:
        program = read_program(entry.filename, entry.content)
        return read_cells(entry.content) if program.notebook else [NotebookCell(1, "code", program.text)]

    def execute(
        self, question: NotebookTask, answer: list[NotebookCell], context: Context, *, hidden: bool
    ) -> Result:
        homework = context.definition.notebook
        assert homework is not None
        named = {slug for cell in answer for slug in _CONNECTED.findall(cell.source)}
        if named and context.definition.slug not in named and share_of_handout(homework, answer) < 0.5:
            raise Unreadable(
                f"This is the notebook of another exercise, `{min(named)[:80]}`. Send {question.source} here."
            )
        withheld = question.hidden_results != "at_once"
        return mark_notebook(
            sandboxes_of(context), homework, answer, question.limits, hidden=hidden, withheld=withheld
        )

    def report(self, question: NotebookTask, result: Result) -> dict[str, Any]:
        return {"is_scored": result.shown_score is not None}
