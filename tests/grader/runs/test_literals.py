import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.runs.cases import Case
from grader.runs.literals import read_arguments, read_keywords

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, max_size=3).map(tuple)
        | st.dictionaries(st.integers() | st.text("ab'\"", max_size=2), inner, max_size=3)
    ),
)


@given(st.lists(VALUES, max_size=3))
def test_what_python_writes_is_read_as_the_same_values(arguments):
    call = Case(args=read_arguments(repr(arguments))).arguments()
    assert repr(eval(f"[{call}]")) == repr(arguments)


@pytest.mark.parametrize(
    ("typed", "call"),
    [
        ("None", "f(None)"),
        ("(1, 0)", "f((1, 0))"),
        ("[[1, 2], (1, 0), None]", "f([1, 2], (1, 0), None)"),
        ("[1, 2], '$x'", "f([1, 2], '$x')"),
        ("[null, true, np.nan]", "f(None, True, float('nan'))"),
        ("np.array([1, None], dtype=float)", "f(np.array([1.0, None], dtype=float))"),
        ("[{$frame: {age: [30]}}]", "f(pd.DataFrame({'age': [30]}))"),
    ],
)
def test_arguments_as_authors_type_them(typed, call):
    assert Case(args=read_arguments(typed)).call("f") == call


def test_keywords_as_authors_type_them():
    assert (
        read_keywords("base=2, how=None")
        == read_keywords("{base: 2, 'how': None}")
        == {"base": 2, "how": None}
    )


@pytest.mark.parametrize(
    "typed", ["[abc]", "[1", "“a”", "1) + f(2", "open('x')", "1 + 1", "*a", "[" * 500, "k=1"]
)
def test_anything_else_is_refused_with_advice(typed):
    with pytest.raises(ValueError, match=r"quotes|allowed|plain values|keyword"):
        read_arguments(typed)
