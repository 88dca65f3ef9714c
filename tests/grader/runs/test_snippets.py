import pytest

from tests.grader.running import snippet


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("print('a')\n'b'", "a\n'b'\n"),
        ("1\nx = 2", ""),
        ("1;", ""),
        ("display(3)\nexit()\n4", "3\n"),
        ("from sklearn.datasets import load_iris\nload_iris().data.shape", "(150, 4)\n"),
    ],
)
def test_output_is_as_a_notebook_would_show_it(sandbox, source, output):
    result = snippet(sandbox, source)
    assert (result.verdict, result.output, result.score) == ("graded", output, None)


def test_a_figure_is_shown_without_being_asked_for(sandbox):
    result = snippet(sandbox, "import matplotlib.pyplot as plt\nplt.title('$x^2$')\nplt.plot([1, 2])")
    assert (result.output, len(result.figures), result.notes) == ("", 1, [])


def test_a_failing_statement_ends_the_run_with_its_traceback(sandbox):
    result = snippet(sandbox, "print('before')\n1 / 0\nprint('after')")
    assert (result.verdict, result.output) == ("error", "before\n")
    assert "line 2" in result.message
    assert result.message.endswith("ZeroDivisionError: division by zero")
