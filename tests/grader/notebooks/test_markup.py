"""Reading an instructor's notebook, and what its handout holds."""

import json
import re
import textwrap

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
from tests.mutations import jumbled, mutated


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


SIGNS = [
    *(
        f"\n# {end} {name}\n"
        for end in ("BEGIN", "END")
        for name in ("SOLUTION", "HIDDEN TESTS", "PROMPT", "IGNORE")
    ),
    *("  # SOLUTION", "# SEED", "```", "```otter\n", '"""', "\r", "\u2028", "\ud800", "\n", " ", ": ", "\t"),
]
KEYS = [
    "name",
    "points",
    "manual",
    "hidden",
    "failure_message",
    "files",
    "config_file",
    "seed",
    "tests",
    "<<",
]
VALUES = [
    *(
        "a",
        "1",
        "-1",
        ".nan",
        "1e999",
        "9" * 5000,
        "0x",
        "1:2",
        "2027-02-30",
        "=",
        "~",
        "no",
        "&a ",
        "*a",
        "? ",
        "- ",
    ),
    *("[", "]", "{", "}", ", ", ": ", "{each: 2}", "{autograder_value: 1, student_value: 2, variable: ", "'"),
    *(
        '"\\ud800"',
        '["\\udfff"]',
        '"\\0"',
        '"\\UFFFFFFFF"',
        "\n---\n",
        "\n%YAML 1.7\n---\n",
        "[[1]: 2]",
        "{{a: 1}: 2}",
    ),
    *(
        f"!!{tag} "
        for tag in ("bool", "int", "float", "timestamp", "binary", "set", "omap", "pairs", "map", "seq")
    ),
]


@st.composite
def mistyped(draw):
    """Draw a notebook with slips inside its cells: in their text, their markers and their settings."""
    cells, rng = (
        json.loads(notebook(draw(st.sampled_from(EXAMPLES))))["cells"],
        draw(st.randoms(use_true_random=True)),
    )
    for each in rng.sample(cells, rng.randint(0, 2)):
        each["source"] = mutated(rng, [each["source"]] * 3 + [rng.choice(cells)["source"]], SIGNS)
    each = rng.choice([each for each in cells if re.search("BEGIN QUESTION|CONFIG", each["source"])] or cells)
    value = "".join(rng.choices(VALUES, k=rng.randint(1, 3)))
    each["source"] = each["source"].replace("\n", f"\n{rng.choice(KEYS)}: {value}\n", 1)
    return json.dumps({"cells": cells}).encode()


@given(st.randoms(use_true_random=False), st.booleans())
def test_a_made_up_notebook_keeps_its_questions_and_given_code_and_hides_the_rest(rng, in_otter):
    cells, expected, given_lines = [], [], []
    for number in range(rng.randint(1, 5)):
        name, points, indent = f"q{number}", rng.randint(1, 40) / 4, " " * rng.choice([0, 4, 8])
        given_lines.append(
            "given = " + jumbled(rng, ["x", " ", "#", "'", '"""', "=", "END", "é", "[", "\\"]) + "1"
        )
        secret = textwrap.indent(
            solution("\n".join(["SECRET", *rng.sample(["", "# SECRET", '"""'], 2)])), indent
        )
        answer = "\n".join(rng.sample([given_lines[-1], secret], 2))
        if in_otter:
            tests = rng.sample([cell("1"), cell("# HIDDEN\nSECRET"), configured("hidden: yes", "SECRET")], 3)
            cells += otter_question(name, cell(answer), *tests, settings=f"points: {points}")
        else:
            cells += [
                nbgrader_answer(f"a{name}", answer),
                nbgrader_test(name, "1\n" + hidden("SECRET"), points),
            ]
        expected.append((name, points))
    line_break = rng.choice(["\n", "\r\n"])
    for each in cells:
        each["source"] = each["source"].replace("\n", line_break).splitlines(keepends=True)
    homework = read_homework(notebook(cells))
    assert [(each.name, each.points) for each in homework.questions] == expected
    assert b"SECRET" not in (handout := handout_notebook(homework))
    assert set(given_lines) <= {line for each in read_cells(handout) for line in each.source.split("\n")}


@pytest.mark.parametrize(
    ("settings", "said"),
    [("manual: !!bool perhaps", "not valid YAML"), ("a: &a {b: 1}\nc: {<<: [*a, *a]}", "alias")],
)
def test_settings_that_cannot_be_read_safely_are_refused_with_their_cell(settings, said):
    with pytest.raises(Unreadable, match=f"Cell 1 .*{said}"):
        read_homework(notebook(otter_question("q", "1", "1", settings=settings)))


def test_half_a_character_in_a_hint_can_be_stored():
    homework = read_homework(notebook(otter_question("q", "1", configured('failure_message: "a*\\ud83d"'))))
    assert '"hint":"a*?"' in homework.model_dump_json()


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore::ruamel.yaml.error.YAMLWarning")
@given(damaged() | mistyped(), damaged() | mistyped())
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


def test_an_id_that_nbgrader_made_up_is_shown_as_a_number_that_the_handout_has_too():
    homework = read_homework(
        notebook(
            nbgrader_test("cell-2c4e4c35c025a7ea", "assert a"),
            nbgrader_test("named", "assert b"),
            nbgrader_answer("cell-e9b39c4e5eb86e8e", "SECRET", "markdown", grade=True, points=1),
            nbgrader_test("cell-18142e1d2a8b3683", "%%time\nassert c"),
        )
    )
    titles = [question.title for question in homework.questions]
    assert titles == ["Graded cell 1", "named", "Graded cell 3", "Graded cell 4"]
    handout = read_cells(handout_notebook(homework))
    assert [each.source for each in handout] == [
        "# Graded cell 1\nassert a",
        "assert b",
        "**Graded cell 3**\n\nYOUR ANSWER HERE",
        "%%time\nassert c\n# Graded cell 4",
    ]
    assert [answer.blank for answer in written_answers(homework, handout)] == [True]


def test_answers_in_an_earlier_handout_are_found_once_cells_with_no_ids_have_moved():
    questions = [
        otter_question(name, markdown("SECRET"), settings="manual: true") for name in ("why", "how", "when")
    ]
    earlier = json.loads(handout_notebook(read_homework(notebook(*questions))))["cells"]
    stubs = (each for each in earlier if "answer here" in "".join(each["source"]))
    for stub, text in zip(stubs, ("Because.", "So.", "Now."), strict=True):
        stub["source"] = text
    mended = read_homework(notebook(markdown("A correction."), markdown("Another."), *questions))
    answers = written_answers(mended, read_cells(notebook(earlier)))
    assert {each.question.name: [cell.source for cell in each.cells] for each in answers} == {
        "why": ["Because."],
        "how": ["So."],
        "when": ["Now."],
    }
