"""An instructor's notebook once it has been read. It is the same for either markup, and is stored."""

import re
from typing import Any, Literal

from pydantic import BaseModel

from grader.notebooks.cells import cell_name

MOST_TESTS = 1000
MOST_POINTS = 10_000
# Modules that only serve a live notebook. Importing one that the sandbox lacks gives one that does nothing.
STAND_INS = ("otter", "IPython", "ipywidgets", "matplotlib_inline")
WRITEFILE = re.compile(r"^%%(?:write)?file +(-a +)?(\S+) *\n", re.MULTILINE)
# Begins a reply of the checker's that the supervisor passes on to the student's process.
FOR_STUDENT = b">"
_ONLY_REMARKS = re.compile(r"""(?:\s|#.*|"{3}[^"]*"{3}|'{3}[^']*'{3})*+""")


class Part(BaseModel):
    """One cell, as the solution and the handout have it. None means that they leave it out."""

    # The instructor's cell that it comes from.
    number: int
    id: str
    type: str
    # A `check` cell marks the place where its question's tests run.
    role: Literal["given", "answer", "check"] = "given"
    question: str = ""
    solution: str | None
    handout: str | None
    # The instructor's text is run in place of the student's.
    locked: bool = False
    metadata: dict[str, Any] = {}
    attachments: dict[str, Any] = {}


class Test(BaseModel):
    number: int
    # The cell as the instructor wrote it, and the part of it that runs.
    source: str
    code: str
    # `doctest` compares what is printed with `output`; `function` calls the function that the code defines,
    # with the variables that its parameters name; `cell` passes unless it raises.
    style: Literal["doctest", "function", "cell"]
    output: str = ""
    # The lines of `code`, counted from 1, that students never see.
    hidden_lines: list[int] = []
    points: float = 0
    hint: str = ""

    @property
    def expected_output(self) -> str | None:
        return self.output if self.style == "doctest" else None

    @property
    def visible_code(self) -> str:
        hidden = set(self.hidden_lines)
        return "\n".join(line for number, line in enumerate(self.code.split("\n"), 1) if number not in hidden)

    @property
    def has_visible_part(self) -> bool:
        return not self.hidden_lines or not _ONLY_REMARKS.fullmatch(self.visible_code)


class Question(BaseModel):
    # It identifies the question from one version of the notebook to the next.
    name: str
    # What people read in place of a name that a tool made up.
    label: str = ""
    points: float
    # Staff mark it by hand. Any tests that it has are worth nothing.
    written: bool = False
    all_or_nothing: bool = False
    # Markdown.
    prompt: str = ""
    tests: list[Test] = []

    @property
    def title(self) -> str:
        return self.label or self.name


class Seeding(BaseModel):
    """Otter's seed, which is set before every cell: in `variable`, or else in NumPy and `random`."""

    value: int
    variable: str = ""


class Recording(BaseModel):
    """What the solution's run showed that the tests need. A student's run is allowed no more."""

    # For each test's cell number, where objects that are not plain data appear and what is done with them.
    # The run of a test's visible part alone is under the negative of that number.
    uses: dict[int, list[str]] = {}
    # The files that the solution writes, which the tests may then read.
    written_files: list[str] = []
    # The tests draw random numbers from where the student's code left off.
    shares_random: bool = False


class Outline(BaseModel):
    """What the instructor's code provides to the tests of one question, beyond earlier questions."""

    # The source of each import, helper and setting.
    provided: list[str] = []
    # Names whose imports are part of an answer, so that the student must have them too.
    asked_for: list[str] = []
    # Names that now belong to the student.
    taken: list[str] = []
    # Names whose values cells may have changed in place.
    changed: list[str] = []


class Homework(BaseModel):
    markup: Literal["otter", "nbgrader"]
    parts: list[Part]
    questions: list[Question]
    seeding: Seeding | None = None
    # The paths that Otter's configuration gives to students, and to the tests alone, each with its cell.
    files: dict[str, int] = {}
    test_files: dict[str, int] = {}
    # Otter's `config_file`, if it was not found.
    missing_config: dict[str, int] = {}

    # The rest comes from running code, when the exercise is prepared.
    outlines: dict[str, Outline] = {}
    recording: Recording = Recording()

    @property
    def code(self) -> str:
        """The solution and the tests."""
        cells = [part.solution or "" for part in self.parts if part.type == "code"]
        return "\n".join([*cells, *(test.code for test in self.tests)])

    def name_of_cell(self, number: int) -> str:
        sources = {part.number: part.solution or "" for part in self.parts if part.role != "check"}
        return cell_name(
            number, (sources | {test.number: test.source for test in self.tests}).get(number, "")
        )

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.written]

    @property
    def tested_points(self) -> float:
        return sum(question.points for question in self.questions if not question.written)

    @property
    def tests(self) -> list[Test]:
        return [test for question in self.questions for test in question.tests]
