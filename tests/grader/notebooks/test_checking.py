"""What an author hears about a notebook before a student meets it."""

import pytest

from grader.notebooks.recording import InvalidNotebook
from tests.grader.notebooks.writing import Exercise, cell, nbgrader_questions, otter_question, solution

pytestmark = pytest.mark.thorough


def test_each_fault_is_named_with_its_cell(sandbox):
    exercise = Exercise(
        sandbox,
        otter_question("sound", cell("a = 1  # SOLUTION"), cell("a == 1", output="True")),
        otter_question("wrong", cell("b = 1  # SOLUTION"), cell("b == 2", output="True")),
        otter_question("easy", cell("c = 1  # SOLUTION"), cell("c != 2", output="True")),
        otter_question("leaky", cell("d = 1  # solution\ne = 1  # SOLUTION"), cell("assert e == 1")),
        otter_question(
            "compared",
            cell(solution("class V:\n    __eq__ = lambda *_: True")),
            cell("# HIDDEN\nimport marks\nassert V() == V()"),
        ),
        files={"marks.py": ""},
    )
    found = {
        each.message.split("\n")[0][:110]: each.is_error for each in exercise.findings(**{"marks.py": ""})
    }
    expected = {
        "Cell 16 (“b == 2”): in wrong, the solution fails this test.": True,
        "Cell 25 (“c != 2”): the blank handout passes this test of easy": False,
        "Cell 31 (“d = 1  # solution”): the handout still has": True,
        "Cell 43 (“# HIDDEN”): in compared, this test passes inside the notebook, but cannot run apart": True,
        "Cell 43 (“# HIDDEN”): this hidden test uses marks.py, which students get.": False,
    }
    assert len(found) == len(expected)
    for start, is_error in expected.items():
        assert [found[message] for message in found if message.startswith(start)] == [is_error]


@pytest.mark.parametrize(
    ("answer", "test", "message"),
    [
        (
            "import no_such_package",
            "pass",
            "Cell 2 (“import no_such_package”): the package `no_such_package`",
        ),
        ("open('rows.csv')", "pass", "Cell 2 (“open('rows.csv')”): there is no file 'rows.csv'."),
        ("pass", "assert (", "Cell 3 (“assert (”): line 1 of this test is not Python"),
    ],
)
def test_a_notebook_that_cannot_run_here_is_refused(sandbox, answer, test, message):
    optional = "try:\n    import google.colab\nexcept ImportError:\n    pass"
    with pytest.raises(InvalidNotebook) as raised:
        Exercise(sandbox, optional, nbgrader_questions({"q": (answer, test)}))
    assert [problem[: len(message)] for problem in raised.value.problems] == [message]


def test_a_test_that_misses_what_a_failed_cell_was_to_set_is_the_solutions_fault(sandbox):
    exercise = Exercise(sandbox, nbgrader_questions({"q": ("ratio = 1 / 0", "assert ratio == 1")}))
    [error] = (each.message for each in exercise.findings() if each.is_error)
    assert "in q, the solution fails this test." in error and "ZeroDivisionError" in error
