"""A student's notebook, as students really hand them in, and what they are told about it."""

import contextlib
import io

import pytest

from grader.notebooks.cells import read_cells
from grader.notebooks.submission import written_answers
from tests.grader.notebooks.writing import (
    Exercise,
    cell,
    hidden,
    lost,
    markdown,
    nbgrader_answer,
    nbgrader_test,
    notebook,
    otter_question,
    raw,
    solution,
)

CELLS = [
    cell("import otter\nfrom ipywidgets import interact\nimport numpy as np\ngrader = otter.Notebook()"),
    otter_question(
        "mean",
        cell("x = np.mean([1, 2])  # SOLUTION"),
        cell("x > 1", output="True"),
        cell("# HIDDEN\nx", output="1.5"),
        settings="points: 4",
    ),
    otter_question("twice", cell("y = 2 * x  # SOLUTION"), cell("y == 3", output="np.True_")),
    otter_question("why", markdown("Because it is."), settings="manual: true\npoints: 2"),
    otter_question("reused", cell(solution("def x(n):\n    return -n")), cell("assert x(1) == -1")),
    otter_question("last", cell("z = 9  # SOLUTION"), cell("print(z)", output="9")),
]


@pytest.fixture(scope="module")
def exercise(sandbox):
    return Exercise(sandbox, *CELLS, cpu_seconds=6)


def position(cells, text):
    return next(index for index, each in enumerate(cells) if "".join(each["source"]).startswith(text))


def test_each_test_runs_at_its_place_and_the_written_question_is_left_out_of_the_score(exercise):
    result = exercise.mark(exercise.filled())
    assert [(each.name, each.earned, each.points) for each in result.questions] == [
        *(("mean", 4, 4), ("twice", 1, 1), ("reused", 1, 1), ("last", 1, 1))
    ]
    assert (result.score, result.max_score, result.written_points, result.spends_attempt) == (7, 7, 2, True)


def test_a_chain_of_comparisons_does_not_blame_its_literal(sandbox):
    chain = Exercise(sandbox, otter_question("a", cell("a, b = 1, 2  # SOLUTION"), cell("assert 0 <= a < b")))
    assert lost(chain.mark(chain.filled(a="a, b = 5, 3"))) == {"a": "assert 0 <= a < b\na is 5\nb is 3"}


def test_a_visible_failure_gives_the_line_and_both_values(exercise):
    result = exercise.mark(exercise.filled(mean="x = 2", last="z = 8"))
    assert lost(result) == {
        "mean": "",
        "twice": "y == 3\ny is 4\nIt is compared with 3",
        "last": "print(z)\nExpected: 9\nGot: 8",
    }
    assert result.score == 3


def test_a_run_of_the_visible_tests_has_no_score_and_spends_no_attempt(exercise):
    result = exercise.mark(exercise.filled(mean="x = 2"), hidden=False)
    assert (result.score, result.spends_attempt, result.message) == (
        None,
        False,
        "3 of 4 visible tests passed.",
    )


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("x = 1 / 0", "ZeroDivisionError"),
        ("x = (", "SyntaxError"),
        pytest.param("while True: pass", "ran out of CPU time", marks=pytest.mark.thorough),
        pytest.param("sum(range(10 ** 12))", "ran out of CPU time", marks=pytest.mark.thorough),
        pytest.param("import os\nos._exit(0)", "stopped abruptly", marks=pytest.mark.thorough),
        pytest.param("x = bytearray(8 << 30)", "MemoryError", marks=pytest.mark.thorough),
        pytest.param("exit()", "called exit", marks=pytest.mark.thorough),
    ],
)
def test_a_broken_cell_loses_only_what_depends_on_it(exercise, broken, cause):
    result = exercise.mark(exercise.filled(mean=broken))
    assert (set(lost(result)), result.score) == ({"mean", "twice"}, 2)
    assert result.notes[0].startswith("Cell 4 failed.") and cause in result.notes[0]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("body", "outcome"), [("while True: pass", "timeout"), ("__import__('os')._exit(0)", "error")]
)
def test_a_function_that_never_returns_loses_only_its_own_test(exercise, body, outcome):
    result = exercise.mark(exercise.filled(reused=f"def x(n):\n    {body}"))
    assert (set(lost(result)), result.questions[2].tests[0].outcome) == ({"reused"}, outcome)


@pytest.mark.thorough
def test_a_test_whose_place_is_lost_runs_at_the_end_and_a_retyped_one_at_its_new_place(exercise):
    cells = exercise.filled()
    cells[position(cells, 'grader.check("mean")')] = cell("grader.check( 'mean' )")
    cells.insert(2, cells[position(cells, 'grader.check("last")')] | {"id": "copy", "source": "z = 0"})
    cells[position(cells, "z = 9")]["source"] = "# Ignore warnings\nz = 9"
    del cells[position(cells, 'grader.check("twice")')]
    assert lost(exercise.mark(cells)) == {}


def test_the_handout_runs_the_visible_tests_with_only_the_standard_library(exercise):
    scope = {}
    with contextlib.redirect_stdout(printed := io.StringIO()):
        exec("".join(exercise.handout()[0]["source"]) + "\nx, y = 2, 4\ngrader.check_all()", scope)
    assert "mean: 1 of 1 visible tests passed." in printed.getvalue()
    assert "y == 3\nExpected: np.True_\nGot: False" in printed.getvalue()
    assert scope.keys() == {"__builtins__", "_checks", "grader", "x", "y"}


def test_a_written_answer_is_every_cell_between_the_handouts_own(exercise):
    def answer(cells):
        [written] = written_answers(exercise.homework, read_cells(notebook(cells)))
        return written.question.prompt, written.blank, [each.source for each in written.cells]

    cells = exercise.handout()
    at = position(cells, "_Type your")
    assert answer(cells)[:2] == ("Answer why.", True)
    assert answer([*cells[:at], *cells[at + 1 :]]) == ("Answer why.", True, [])
    cells[at : at + 1] = [markdown("First"), cells[at] | {"source": "Second"}, cell("third = 3")]
    assert answer(cells) == ("Answer why.", False, ["First", "Second", "third = 3"])
    # As a tool that keeps no ids saves it.
    assert answer([each | {"id": "", "metadata": {}} for each in cells])[2] == [
        "First",
        "Second",
        "third = 3",
    ]


@pytest.mark.thorough
def test_otters_seed_and_its_tests_as_functions(sandbox):
    exercise = Exercise(
        sandbox,
        raw("# ASSIGNMENT CONFIG\ntests:\n  ok_format: false\ngenerate:\n  seed: 1"),
        "import numpy as np\nnp.random.rand(5)",
        otter_question(
            "draw",
            cell("x = np.random.rand()  # SOLUTION"),
            cell(
                "def test_x(np, x, env):\n    assert np.isclose(x, 0.417022) and 'x' in env\ntest_x(np, x, 0)"
            ),
        ),
    )
    assert exercise.mark(exercise.filled()).score == 1
    assert exercise.mark(exercise.filled(draw="x = np.random.rand(2)[1]")).score == 0


@pytest.mark.thorough
def test_nbgrader_tests_and_locked_cells_are_the_instructors_whatever_the_student_does_to_them(sandbox):
    exercise = Exercise(
        sandbox,
        cell("step = 2", nbgrader={"locked": True, "grade_id": "setup"}),
        nbgrader_answer("answer-a", "a = 3 * step"),
        nbgrader_test("a", "assert a > 0\n" + hidden("assert a == 6"), points=2),
        nbgrader_answer("answer-b", "a = b = 1"),
        nbgrader_test("b", "0.5 * (b == 1) + 0.5 * (b > 0)"),
    )
    cells = exercise.filled(b="a = b = 2")
    cells[0]["source"] = "step = 0"
    cells.insert(1, cells[2] | {"id": "copy", "source": "unrelated = 1"})
    assert [each.earned for each in exercise.mark(cells).questions] == [2, 0.5]
    cells = exercise.filled(a="a = 5")
    cells[2] |= {"source": "pass", "metadata": {"nbgrader": {"grade_id": "a", "grade": True, "points": 9}}}
    [first, _] = exercise.mark(cells).questions
    assert (first.earned, [test.outcome for test in first.tests]) == (0, ["passed", "failed"])
