"""Writes small notebooks in either markup, and grades them in the real sandbox."""

import json
import textwrap

from grader.notebooks.cells import read_cells
from grader.notebooks.checking import findings
from grader.notebooks.handout import handout_notebook
from grader.notebooks.marking import mark_notebook
from grader.notebooks.markup import read_homework
from grader.notebooks.recording import record
from grader.runs.notebooks import Sandboxes
from grader.schema import Limits


def cell(source, type="code", output=None, **metadata):
    made = {"cell_type": type, "metadata": metadata, "source": textwrap.dedent(source).strip("\n")}
    if type == "code":
        saved = [{"output_type": "execute_result", "data": {"text/plain": [output]}}] if output else []
        made |= {"outputs": saved, "execution_count": None}
    return made


def raw(source):
    return cell(source, "raw")


def markdown(source):
    return cell(source, "markdown")


def notebook(*cells):
    flat = [each for item in cells for each in (item if isinstance(item, list) else [item])]
    flat = [cell(each) if isinstance(each, str) else each for each in flat]
    return json.dumps({"cells": flat, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def solution(source):
    return f"# BEGIN SOLUTION\n{textwrap.dedent(source).strip()}\n# END SOLUTION"


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{textwrap.dedent(source).strip()}\n### END HIDDEN TESTS"


def otter_question(name, answer, *tests, settings=""):
    return [
        raw(f"# BEGIN QUESTION\nname: {name}\n{settings}"),
        markdown(f"Answer {name}."),
        *(raw("# BEGIN SOLUTION"), answer, raw("# END SOLUTION")),
        *(raw("# BEGIN TESTS"), *tests, raw("# END TESTS")),
        raw("# END QUESTION"),
    ]


def nbgrader_answer(name, source, type="code", **marks):
    return cell(source, type, nbgrader={"solution": True, "grade_id": name, **marks})


def nbgrader_test(name, source, points=1):
    return cell(source, nbgrader={"grade": True, "grade_id": name, "points": points})


def nbgrader_questions(questions):
    """Return the cells for a dict of each question's solution and test."""
    return [
        each
        for name, (answer, test) in questions.items()
        for each in (nbgrader_answer(f"answer-{name}", answer), nbgrader_test(name, test))
    ]


class Exercise:
    def __init__(self, sandbox, *cells, files=(), test_files=(), cpu_seconds=30):
        contents = {name: text.encode() for name, text in (dict(files) | dict(test_files)).items()}
        # A digest need only tell contents apart.
        digests = {name: content.hex() for name, content in contents.items()}
        student = sandbox.using(files={name: digests[name] for name in files}, read=bytes.fromhex)
        self.sandboxes = Sandboxes(student, student.using(files=digests))
        self.source, self.limits = notebook(*cells), Limits(cpu_seconds=cpu_seconds)
        self.homework = record(self.sandboxes, read_homework(self.source), self.limits, digests)

    def handout(self):
        return json.loads(handout_notebook(self.homework))["cells"]

    def filled(self, **answers):
        """Return the handout's cells with these answers, and the instructor's for the other questions."""
        cells, parts = self.handout(), {part.id: part for part in self.homework.parts}
        for each in cells:
            if (part := parts.get(each["id"])) and part.role == "answer":
                name = part.question or each["metadata"]["nbgrader"]["grade_id"].removeprefix("answer-")
                each["source"] = textwrap.dedent(answers.pop(name, part.solution))
        assert not answers
        return cells

    def mark(self, cells, hidden=True, withheld=False):
        read = read_cells(cells if isinstance(cells, bytes) else notebook(cells))
        return mark_notebook(
            self.sandboxes, self.homework, read, self.limits, hidden=hidden, withheld=withheld
        )

    def findings(self, **given):
        return list(findings(self.sandboxes, self.homework, self.limits, given))


def lost(result):
    """Return the details of each question that did not earn all of its points, by its name."""
    return {
        question.name: "\n".join(test.detail for test in question.failures)
        for question in result.questions
        if question.earned < question.points
    }
