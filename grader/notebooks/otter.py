"""Reads Otter Assign's markup: questions, each with a prompt, a solution and tests."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, AliasEvent

from grader.notebooks import otter_blocks as blocks
from grader.notebooks.cells import CellError, NotebookCell, as_text
from grader.notebooks.fields import read_name, read_points
from grader.notebooks.homework import Homework, Part, Question, Seeding, Test
from grader.notebooks.otter_lines import without_ignored, without_solutions

TEXT_STUB = "_Type your answer here, replacing this text._"
MOST_SETTINGS = 20_000
_END_TEST_CONFIG = re.compile(r"""\s*["']{1,3};?\s*#\s*END\s*TEST\s*CONFIG""", re.I)


def is_used_in(cells: list[NotebookCell]) -> bool:
    return any(map(blocks.has_markup, cells))


def read(cells: list[NotebookCell], read_file: Callable[[str], str | None]) -> Homework:
    reader = _Reader(read_file)
    for cell in blocks.with_raw_delimiters(cells):
        reader.add(cell)
    if reader.open:
        name, cell = reader.open[-1]
        raise CellError(cell, f"this block has no # END {name}.")
    return reader.homework


@dataclass
class _Draft:
    """A question whose end has not been reached."""

    cell: NotebookCell
    settings: dict[str, Any]
    question: Question
    # What each test's own configuration gives it.
    points: list[float | None] = field(default_factory=list)
    has_answer: bool = False


class _Reader:
    draft: _Draft

    def __init__(self, read_file: Callable[[str], str | None]) -> None:
        self.read_file = read_file
        self.homework = Homework(markup="otter", parts=[], questions=[])
        self.open: list[tuple[str, NotebookCell]] = []
        self.names: set[str] = set()
        self.tests_are_functions = False
        self.student_seed: int | None = None

    def add(self, cell: NotebookCell) -> None:
        delimiter = blocks.DELIMITER.match(cell.first_line)
        block = self.open[-1][0] if self.open else ""
        if delimiter and cell.type == "raw":
            if not delimiter[1]:
                self._configure(cell)
            elif delimiter[1].upper() == "BEGIN":
                self._begin(delimiter[2].upper(), cell, block)
            else:
                self._end(delimiter[2].upper(), cell, block)
        elif (
            delimiter
            and delimiter[0].isupper()
            and (cell.type != "code" or delimiter[2] in ("QUESTION", "TESTS"))
        ):
            raise CellError(cell, "a delimiter must be a raw cell. Change the cell's type to Raw.")
        elif block == "TESTS":
            self._add_test(cell)
        else:
            self._add_part(cell, block)

    def _begin(self, name: str, cell: NotebookCell, block: str) -> None:
        if block != ("" if name == "QUESTION" else "QUESTION"):
            where = (
                f"before the # END {block} of cell {self.open[-1][1].number}"
                if block
                else "outside a question"
            )
            raise CellError(cell, f"this block begins {where}.")
        self.open.append((name, cell))
        if name == "QUESTION":
            settings = _settings(cell, cell.source)
            question = Question(
                name=read_name(cell, settings.get("name"), "name", self.names),
                points=0,
                written=bool(settings.get("manual")),
                all_or_nothing=bool(settings.get("all_or_nothing")),
            )
            self.names.add(question.name)
            self.draft = _Draft(cell, settings, question)

    def _end(self, name: str, cell: NotebookCell, block: str) -> None:
        if block != name:
            unended = f", and cell {self.open[-1][1].number} needs its # END {block}" if block else ""
            raise CellError(cell, f"no {name} block can end here{unended}.")
        self.open.pop()
        if name != "QUESTION":
            return
        question = self.draft.question
        if question.written and not self.draft.has_answer:
            self._add_own(cell, "answer", "markdown", TEXT_STUB)
        if question.tests:
            self._add_own(
                cell, "check", "code", f"grader.check({json.dumps(question.name, ensure_ascii=False)})"
            )
        if question.written or question.tests:
            _share_points(self.draft)
            self.homework.questions.append(question)

    def _add_own(self, cell: NotebookCell, role: Any, type: str, text: str) -> None:
        """Add a cell that the instructor's notebook does not have."""
        name = self.draft.question.name
        self.homework.parts.append(
            Part(number=cell.number, id="", type=type, role=role, question=name, solution=text, handout=text)
        )

    def _add_part(self, cell: NotebookCell, block: str) -> None:
        source = without_ignored(cell)
        handout: str | None = source
        if cell.type == "code":
            handout = self._with_student_seed(without_solutions(cell, source))
        elif block == "SOLUTION" and "otter_include" not in str(cell.metadata.get("tags")):
            handout = None
        is_answer = block in ("SOLUTION", "PROMPT")
        if is_answer:
            self.draft.has_answer |= handout is not None
        elif block and cell.type == "markdown":
            self.draft.question.prompt = f"{self.draft.question.prompt}\n\n{source}".strip()
        self.homework.parts.append(
            Part(
                number=cell.number,
                id=cell.id,
                type=cell.type,
                role="answer" if is_answer else "given",
                question=self.draft.question.name if block else "",
                solution=source,
                handout=handout,
                attachments=cell.attachments,
            )
        )

    def _with_student_seed(self, source: str) -> str:
        seeding = self.homework.seeding
        if not (seeding and seeding.variable and self.student_seed is not None):
            return source
        return re.sub(rf"(?m)^([ \t]*{seeding.variable} *=)(?!=).*", rf"\1 {self.student_seed}", source)

    def _add_test(self, cell: NotebookCell) -> None:
        if not cell.source.strip():
            return
        if cell.type != "code":
            raise CellError(cell, "a TESTS block may hold only code cells.")
        lines = cell.source.strip("\n").split("\n")
        hidden = cell.first_line.startswith("#") and bool(re.search(r"\bhidden\b", cell.first_line, re.I))
        if hidden or blocks.OLD_TEST.match(cell.first_line):
            lines = lines[1:]
        settings: dict[str, Any] = {}
        if lines and blocks.TEST_CONFIG.match(lines[0]):
            end = next((index for index, line in enumerate(lines) if _END_TEST_CONFIG.match(line)), None)
            if end is None:
                raise CellError(cell, "BEGIN TEST CONFIG has no END TEST CONFIG.")
            settings, lines = _settings(cell, "\n".join(lines[1:end])), lines[end + 1 :]
        points, hint = settings.get("points"), settings.get("failure_message")
        self.draft.points.append(None if points is None else read_points(cell, points))
        self.draft.question.tests.append(
            Test(
                number=cell.number,
                source=cell.source,
                code="\n".join(lines),
                style="function" if self.tests_are_functions else "doctest",
                output=cell.output,
                hidden_lines=list(range(1, len(lines) + 2)) if settings.get("hidden", hidden) else [],
                hint=as_text(hint) if isinstance(hint, str) else "",
            )
        )

    def _configure(self, cell: NotebookCell) -> None:
        settings = _settings(cell, cell.source)
        if isinstance(path := settings.get("config_file"), str):
            if (text := self.read_file(path := as_text(path))) is None:
                self.homework.missing_config = {path: cell.number}
            settings = _settings(cell, text or "") | settings
        self.tests_are_functions = _section(settings, "tests").get("ok_format") is False
        self.homework.files = _paths(cell, settings, "files")
        self.homework.test_files = _paths(cell, settings, "autograder_files")
        seed, generate = _section(settings, "seed"), _section(settings, "generate")
        value = seed.get("autograder_value", generate.get("seed"))
        variable = seed.get("variable", generate.get("seed_variable")) or ""
        if value is None:
            return
        is_name = isinstance(variable, str) and (variable.isidentifier() or not variable)
        if not (isinstance(value, int) and 0 <= value < 1 << 32 and is_name):
            raise CellError(cell, "a seed must be a whole number, and its `variable` a name.")
        self.homework.seeding = Seeding(value=value, variable=variable)
        self.student_seed = student if isinstance(student := seed.get("student_value"), int) else None


def _settings(cell: NotebookCell, text: str) -> dict[str, Any]:
    if len(text) > MOST_SETTINGS:
        raise CellError(cell, f"its settings are over {MOST_SETTINGS:,} characters long.")
    yaml = YAML(typ="safe", pure=True)
    yaml.allow_duplicate_keys = True
    # Otter reads YAML 1.1, in which `hidden: no` is false.
    yaml.version = (1, 1)
    try:
        # A few lines of aliases can stand for gigabytes.
        has_alias = "*" in text and any(isinstance(event, AliasEvent) for event in yaml.parse(text))
        settings = None if has_alias else yaml.load(text)
    # For a tag or a version that it cannot follow, the library raises errors of any class.
    except Exception as error:
        problem = getattr(error, "problem", None) or type(error).__name__
        raise CellError(cell, f"its settings are not valid YAML: {problem}.") from None
    if has_alias:
        raise CellError(cell, "its settings use a YAML alias, which starts with *. Write the value out.")
    if not isinstance(settings, dict | None):
        raise CellError(cell, "its settings must be keys and values, such as `points: 2`.")
    return settings or {}


def _section(settings: dict[str, Any], key: str) -> dict[str, Any]:
    return section if isinstance(section := settings.get(key), dict) else {}


def _paths(cell: NotebookCell, settings: dict[str, Any], key: str) -> dict[str, int]:
    paths = settings.get(key) or []
    if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
        raise CellError(cell, f"`{key}` must be a list of paths.")
    return dict.fromkeys(map(as_text, paths), cell.number)


def _share_points(draft: _Draft) -> None:
    """Give the question and each of its tests their points, by Otter's rules."""
    cell, question, own = draft.cell, draft.question, draft.points
    stated = draft.settings.get("points")
    if isinstance(stated, list) and not question.written:
        if len(stated) != len(own):
            raise CellError(cell, f"`points` lists {len(stated)} values for {len(own)} tests.")
        own, total = [read_points(cell, each) for each in stated], None
    elif isinstance(stated, dict):
        total = read_points(cell, stated.get("each", 1)) * len(own)
    else:
        total = None if stated is None else read_points(cell, stated)
    if question.written:
        question.points = 1 if total is None else total
        return
    given = sum(filter(None, own))
    total = (given or 1) if total is None else total
    if given > total + 1e-9:
        raise CellError(
            cell, f"its tests have {given:g} points, which is more than the question's {total:g}."
        )
    for test, points in zip(question.tests, own, strict=True):
        test.points = max(total - given, 0) / own.count(None) if points is None else points
    question.points = round(sum(test.points for test in question.tests), 6)
