import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.results import Unreadable
from grader.runs.programs import read_program, require_function
from tests.grader.running import program
from tests.mutations import damaged

SOURCE = "# café\ndef gini(counts):\n    return 0\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(encoding, newline):
    assert read_program("HW 1.PY", SOURCE.replace("\n", newline).encode(encoding)).text == SOURCE


@pytest.mark.parametrize("name", ["hw1 (1).ipynb", "saved as.py"])
def test_a_notebook_gives_its_code_cells_only(name):
    cells = [
        {"cell_type": "markdown", "source": ["def gini(): prose"]},
        {"cell_type": "code", "source": ["x = 1\r\n", "y = 2"], "outputs": [{"text": "stored"}]},
        {"cell_type": "code", "source": "  z = 3"},
    ]
    read = read_program(name, json.dumps({"cells": cells}).encode("utf-8-sig"))
    assert read.text == "# %% cell 1\nx = 1\ny = 2\n\n# %% cell 2\nz = 3\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("work.pdf", b"%PDF", "Send a Python file"),
        ("work.py", b" \n", "no code"),
        ("work.py", b"x = 1\0", "NUL"),
        ("work.py", b"x = 1\n" * 90_000, "characters of code"),
        ("work.ipynb", b'{"cells": [{"cell_ty', "not a notebook"),
        ("work.ipynb", b"[" * 100_000, "not a notebook"),
        ("work.ipynb", b"[]," * 1_100_000, "holds too much"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_is_told_why(name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_program(name, content)


JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.just("code"),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["cells", "cell_type", "source"]), inner),
)


NOTEBOOK = {"cells": [{"cell_type": kind, "source": [SOURCE, "\t!ls"]} for kind in ("code", "markdown")]}
FILES = [json.dumps(NOTEBOOK).encode(), json.dumps(NOTEBOOK, indent=1).encode("utf-16"), SOURCE.encode()]


@given(
    st.sampled_from(["a.py", "a.ipynb"]),
    st.binary() | JSON.map(lambda value: json.dumps(value).encode()) | damaged(FILES),
)
def test_any_file_is_read_as_storable_text_or_refused(name, content):
    with contextlib.suppress(Unreadable):
        assert b"\0" not in read_program(name, content).text.encode()


def test_a_misspelt_function_is_told_the_nearest_name():
    with pytest.raises(Unreadable, match=r"no function named `train`\. The nearest is `trian`"):
        require_function(
            program("# train here\ndef helper(): open('train.csv')\ndef trian(X, y): ..."), "train"
        )
