"""Matches a student's notebook to the handout: what to run, where the tests go, and the written answers.

Students copy, delete, retype and reorder cells, so nothing here trusts their tests or their order.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from grader.notebooks import otter_blocks
from grader.notebooks.cells import NotebookCell
from grader.notebooks.handout import SETUP_MARK
from grader.notebooks.homework import Homework, Part, Question
from grader.runs.programs import Cell, notebook_cell

Step = Cell | Question
_CHECK = re.compile(r"""^\w+\.check\( *(["'])(.{1,100}?)\1 *\)""", re.M)


@dataclass(frozen=True)
class WrittenAnswer:
    question: Question
    # What the student has between the handout's cells on either side, with its saved outputs.
    cells: list[NotebookCell]
    # They left the handout's text as it was, or nothing.
    blank: bool


def steps(homework: Homework, cells: list[NotebookCell]) -> list[Step]:
    """Return the code cells to run, with each question at its place or, if that is lost, at the end."""
    found = _locate(homework, cells)
    locked = {
        found[part.id]: part.handout or "" for part in homework.parts if part.locked and part.id in found
    }
    test_cells = _test_cells(homework, cells)
    places = {name: number for number, name in test_cells.items()}
    if homework.markup == "otter":
        places |= {check[2]: cell.number for cell in cells if cell.type == "code" for check in _checks(cell)}
    checks = [part for part in homework.parts if part.role == "check" and part.id in found]
    places |= {part.question: found[part.id] for part in checks}
    if homework.markup == "nbgrader":
        test_cells |= {found[part.id]: part.question for part in checks}
    due = defaultdict(list)
    for question in homework.questions:
        if question.tests:
            due[places.get(question.name)].append(question)
    ordered: list[Step] = []
    for cell in cells:
        source = locked.get(cell.number, cell.source)
        if cell.type == "code" and cell.number not in test_cells and _is_run(homework, cell, source):
            ordered.append(notebook_cell(cell.number, source))
        ordered += due[cell.number]
    ordered += due[None]
    while ordered and isinstance(ordered[-1], Cell):
        ordered.pop()
    return ordered


def solution_steps(homework: Homework) -> list[Step]:
    """Return the instructor's cells and questions, with the cells named by their numbers in that notebook."""
    questions = {question.name: question for question in homework.questions}
    return [
        questions[part.question] if part.role == "check" else notebook_cell(part.number, part.solution)
        for part in homework.parts
        if part.type == "code" and part.solution is not None
    ]


def written_answers(homework: Homework, cells: list[NotebookCell]) -> list[WrittenAnswer]:
    found = _locate(homework, cells)
    parts = [part for part in homework.parts if part.handout is not None]
    answers = []
    for question in homework.written:
        own = [index for index, part in enumerate(parts) if part.question == question.name]
        # An nbgrader task has no answer cell: its answer is whatever follows it.
        slots = [index for index in own if parts[index].role == "answer"]
        first, last = (slots[0], slots[-1]) if slots else (own[-1] + 1, own[-1])
        while not slots and last + 1 < len(parts) and parts[last + 1].role == "answer":
            last += 1
        kept = {found[part.id] for part in parts[first : last + 1] if part.id in found}
        others = set(found.values()) - kept
        before = next((found[part.id] for part in reversed(parts[:first]) if part.id in found), 0)
        for start in (before + 1, *sorted(kept)):
            while start <= len(cells) and start not in others:
                kept.add(start)
                start += 1
        chosen = [cells[number - 1] for number in sorted(kept) if cells[number - 1].source.strip()]
        given = {(part.handout or "").strip() for part in parts[first : last + 1]}
        answers.append(WrittenAnswer(question, chosen, all(cell.source.strip() in given for cell in chosen)))
    return answers


def share_of_handout(homework: Homework, cells: list[NotebookCell]) -> float:
    """Return the share of the handout's cells that are among these."""
    return len(_locate(homework, cells)) / max(sum(part.handout is not None for part in homework.parts), 1)


def _checks(cell: NotebookCell) -> Iterator[re.Match[str]]:
    return _CHECK.finditer(cell.source)


def _is_run(homework: Homework, cell: NotebookCell, source: str) -> bool:
    if homework.markup == "otter" and (otter_blocks.is_marked_ignored(cell) or source.startswith(SETUP_MARK)):
        return False
    return bool(source.strip())


def _locate(homework: Homework, cells: list[NotebookCell]) -> dict[str, int]:
    """Return the number of the student's cell for each part that they still have, by the part's id."""
    by_key: dict[tuple[str, str], list[NotebookCell]] = defaultdict(list)
    for cell in cells:
        by_key["grade_id", str(cell.nbgrader.get("grade_id"))].append(cell)
        by_key["id", cell.id].append(cell)
        by_key["text", cell.source.strip()].append(cell)
    found: dict[str, int] = {}
    taken: set[int] = set()
    for key in ("grade_id", "id", "text"):
        for part in homework.parts:
            if part.id in found or not (value := _key(part, key)):
                continue
            # A copy of a cell keeps its metadata, and may since have been given other text.
            copies = [cell for cell in by_key[key, value] if cell.number not in taken]
            copies.sort(key=lambda cell: cell.source.strip() != _key(part, "text"))
            if copies and (key != "id" or _may_be(homework, part, copies[0])):
                found[part.id] = copies[0].number
                taken.add(copies[0].number)
    return found


def _key(part: Part, key: str) -> str:
    if key == "grade_id":
        return part.metadata.get("nbgrader", {}).get("grade_id", "")
    return part.id if key == "id" else (part.handout or "").strip()


def _may_be(homework: Homework, part: Part, cell: NotebookCell) -> bool:
    """Return False for an Otter check cell that the student has since used for something else."""
    is_check = homework.markup == "otter" and part.role == "check"
    return not is_check or any(check[2] == part.question for check in _checks(cell))


def _test_cells(homework: Homework, cells: list[NotebookCell]) -> dict[int, str]:
    """Return the question of each cell that is one of the instructor's own tests, as their copy has them."""
    by_number = {test.number: (question, test) for question in homework.questions for test in question.tests}
    return {
        cell.number: by_number[cell.number][0].name
        for cell in cells
        if cell.number in by_number and by_number[cell.number][1].source == cell.source
    }
