"""Reading an instructor's notebook, and what its handout holds."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.notebooks.cells import read_cells
from grader.notebooks.handout import handout_notebook
from grader.notebooks.markup import read_homework
from grader.notebooks.submission import steps, written_answers
from grader.results import Unreadable
from tests.grader.notebooks.writing import (
    cell,
    hidden,
    markdown,
    nbgrader_answer,
    nbgrader_test,
    notebook,
    otter_question,
    raw,
    solution,
)


def configured(settings, code="assert True"):
    return cell(f'""" # BEGIN TEST CONFIG\n{settings}\n""" # END TEST CONFIG\n{code}')


OTTER = [
    raw("# ASSIGNMENT CONFIG\nfiles: [rows.csv]"),
    cell("## Ignore ##\nSECRET"),
    *otter_question("a", cell("x = 'SECRET'  # SOLUTION"), cell("x", output="1"), cell("# HIDDEN\nSECRET")),
    *otter_question("b", markdown("SECRET"), settings="manual: true\npoints: 3"),
    *otter_question("c", cell(solution("SECRET")), configured("hidden: true\npoints: 2", "SECRET")),
]
OLD_OTTER = [
    markdown("```\nBEGIN ASSIGNMENT\nfiles: [rows.csv]\n```"),
    markdown("Answer a.\n```\nBEGIN QUESTION\nname: a\n```"),
    cell("x = 'SECRET'  #SOLUTION"),
    *(cell("## Test ##\nx", output="1"), cell("# HIDDEN TEST\nSECRET")),
    markdown("Answer b.\n```\nBEGIN QUESTION\nname: b\nmanual: true\npoints: 3\n```"),
    markdown("**SOLUTION:** SECRET"),
    markdown("Answer c.\n```\nBEGIN QUESTION\nname: c\n```"),
    *(cell(solution("SECRET")), configured("hidden: true\npoints: 2", "SECRET")),
]
FENCED_OTTER = [
    markdown(f"```otter\n{each['source']}\n```") if each["cell_type"] == "raw" else each for each in OTTER
]
NBGRADER = [
    nbgrader_answer("answer", "def f():\n    ### BEGIN SOLUTION\n    SECRET\n    ### END SOLUTION"),
    nbgrader_test("a", "f()\n" + hidden("SECRET")),
    markdown("Answer b."),
    nbgrader_answer("b", "SECRET", "markdown", grade=True, points=3),
    cell(
        "Do it.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===",
        "markdown",
        nbgrader={"task": True, "grade_id": "d", "points": 0},
    ),
    nbgrader_test("c", hidden("SECRET"), points=2),
]
EXAMPLES = [OTTER, OLD_OTTER, FENCED_OTTER, NBGRADER]


@pytest.mark.parametrize("cells", EXAMPLES)
def test_every_markup_gives_the_same_questions_and_a_handout_with_no_secret(cells):
    homework = read_homework(notebook(cells))
    questions = [(each.name, each.points, each.written) for each in homework.questions if each.points]
    assert questions == [("a", 1, False), ("b", 3, True), ("c", 2, False)]
    assert homework.written[0].prompt == "Answer b."
    assert b"SECRET" not in handout_notebook(homework)


@pytest.mark.parametrize(
    ("source", "handout"),
    [
        ("a, b.c = 1, 2  # SOLUTION", "a, b.c = ..."),
        ("t['a'] = t['b'] = f(x=1) # SOLUTION", "t['a'] = ..."),
        ("def f():\n    return x == 1  # SOLUTION", "def f():\n    ..."),
        ("a == 1  # SOLUTION", "..."),
        ("a = 1  # SOLUTION NO PROMPT\nseed(1)  # SEED\nb  # IGNORE\nc", "c"),
        (
            '# BEGIN SOLUTION NO PROMPT\na = 1\n# END SOLUTION\n""" # BEGIN PROMPT\na = ?\n""" # END PROMPT',
            "a = ?",
        ),
        ("if a:\n    # BEGIN SOLUTION\n    b\n    # END SOLUTION", "if a:\n    ..."),
    ],
)
def test_otters_markers_in_a_cell(source, handout):
    assert read_homework(notebook(otter_question("q", cell(source), "1"))).parts[1].handout == handout


@pytest.mark.parametrize(
    ("settings", "own", "points"),
    [
        ("", [None, None], [0.5, 0.5]),
        ("points: 5", [1, None, None], [1, 2, 2]),
        ("", [2, None], [2, 0]),
        ("", [0, None], [0, 1]),
        ("points: 5", [1, 1], [1, 1]),
        ("points: [1, 3]", [None, None], [1, 3]),
        ("points: {each: 2}", [None, None], [2, 2]),
    ],
)
def test_points_are_shared_as_otter_documents(settings, own, points):
    tests = [cell("1") if each is None else configured(f"points: {each}") for each in own]
    [question] = read_homework(notebook(otter_question("q", "1", *tests, settings=settings))).questions
    assert ([test.points for test in question.tests], question.points) == (points, sum(points))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (otter_question("q", "1", "1")[:-1], "Cell 1 .*no # END QUESTION"),
        (otter_question("q", "1", "1")[1:], "Cell 2 .*outside a question"),
        (otter_question("q", "1", "1") * 2, "Cell 10 .*also named `q`"),
        (otter_question("", "1", "1"), "Cell 1 .*needs a `name`"),
        (otter_question("q", "1", "1", settings="points: ["), "Cell 1 .*not valid YAML"),
        (otter_question("q", "1", "1", settings="points: -1"), "Cell 1 .*must be a number"),
        (otter_question("q", "1", configured("points: 2"), settings="points: 1"), "Cell 1 .*more than"),
        (otter_question("q", "# BEGIN SOLUTION\n1", "1"), "Cell 4 .*no # END SOLUTION"),
        (otter_question("q", "1", markdown("Words")), "Cell 7 .*only code"),
        ([*otter_question("q", "1", "1"), markdown("# BEGIN QUESTION")], "Cell 10 .*must be a raw cell"),
        ([*OLD_OTTER, markdown("Words"), cell("# HIDDEN TEST\n1")], "Cell 12 .*does not follow"),
        ([nbgrader_test("q", "### BEGIN HIDDEN TESTS\n1")], "Cell 1 .*no END HIDDEN TESTS"),
        ([nbgrader_test("q", "1"), cell(hidden("1"))], "Cell 2 .*not marked"),
        ([nbgrader_test("q", "### AUTOTEST f(1)")], "Cell 1 .*AUTOTEST"),
        (["x = 1"], "no question"),
    ],
)
def test_broken_markup_is_refused_with_its_cell(cells, message):
    with pytest.raises(Unreadable, match=message):
        read_homework(notebook(cells))


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["nbgrader", "grade", "id"]), inner)
    ),
    max_leaves=4,
)


@st.composite
def damaged(draw):
    cells = json.loads(notebook(draw(st.sampled_from(EXAMPLES))))["cells"]
    for _ in range(draw(st.integers(1, 3))):
        at, other = (draw(st.integers(0, len(cells) - 1)) for _ in range(2))
        match draw(st.sampled_from(["drop", "copy", "type", "cut", "field", "mark"])):
            case "drop":
                del cells[at]
            case "copy":
                cells.insert(other, dict(cells[at]))
            case "type":
                cells[at]["cell_type"] = draw(st.sampled_from(["code", "raw", "markdown"]))
            case "cut" if isinstance(source := cells[at]["source"], str):
                cells[at]["source"] = source[: draw(st.integers(0, len(source)))] + draw(st.text(max_size=4))
            case "field":
                cells[at][draw(st.sampled_from(["source", "metadata", "outputs", "id", "attachments"]))] = (
                    draw(JSON)
                )
            case "mark":
                marks = st.sampled_from(["grade", "solution", "task", "locked", "points", "grade_id"])
                cells[at]["metadata"] = {"nbgrader": draw(st.dictionaries(marks, JSON))}
    return json.dumps({"cells": cells}).encode()


@pytest.mark.thorough
@given(damaged(), damaged())
def test_a_damaged_notebook_is_read_or_refused_in_words_as_a_source_and_as_a_submission(source, submission):
    try:
        homework = read_homework(source)
        assert type(homework).model_validate_json(homework.model_dump_json()).questions == homework.questions
        handout = read_cells(handout_notebook(homework))
        assert len({each.id for each in handout}) == len(handout)
        for cells in (handout, read_cells(submission)):
            due = [step.name for step in steps(homework, cells) if hasattr(step, "tests")]
            assert sorted(due) == sorted(question.name for question in homework.questions if question.tests)
            assert len(written_answers(homework, cells)) == len(homework.written)
    except Unreadable as error:
        assert str(error)
