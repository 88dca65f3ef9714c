import ast
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.inside import magics
from tests.mutations import damaged

PYTHON = ["x = 7 % 2", "y = (x\n% 2)", "s = '''\n!ls\n%time x\n'''", "if x != 1:\n    x = 1", "# !ls", ""]
IPYTHON = ["%matplotlib inline", "!pip install a \\\n  b", "files = !ls", "len?", "?len", "pip install a"]
CELLS = ["\n".join(PYTHON + IPYTHON), "%%time\nfor _ in 'a':\n    %timeit -n 3 f(x)\n    !ls", "%%bash\nls"]


@given(st.lists(st.sampled_from(PYTHON + IPYTHON)))
def test_the_python_of_a_cell_is_kept_and_the_rest_is_listed(pieces):
    tree, skipped = magics.parse("\n".join(pieces), "cell")
    kept = "\n".join("pass" if piece in IPYTHON else piece for piece in pieces)
    assert ast.dump(tree) == ast.dump(ast.parse(kept))
    assert [text for _, text in skipped] == [piece.split("\n")[0] for piece in pieces if piece in IPYTHON]


@pytest.mark.thorough
@given(damaged(CELLS) | st.text())
def test_a_damaged_cell_parses_or_is_a_syntax_error(source):
    lines = source.replace("\0", "").replace("\r", "").split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            _, skipped = magics.parse("\n".join(lines), "cell")
    except (SyntaxError, RecursionError, MemoryError):
        return
    assert all(text in lines[number - 1] or "time" in lines[number - 1] for number, text in skipped)


def test_a_cell_of_nothing_but_commands_is_not_parsed_again_for_each():
    with pytest.raises(SyntaxError, match="more than 200 lines that are not Python"):
        magics.parse("!ls\n" * 2000, "cell")
