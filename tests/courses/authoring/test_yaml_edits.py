import pytest
from hypothesis import given
from hypothesis import strategies as st

from courses.authoring.yaml_edits import rewrite, written
from exercises.documents import Document

WORDS = st.text("ab :#-\n\t'\"[é\u2028\x85", max_size=6) | st.sampled_from(
    ["no", "1e3", "null", "2027-02-01", "true"]
)
VALUES = st.recursive(
    WORDS | st.booleans() | st.integers(-2, 2) | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=6,
)
FILES = st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1)


@pytest.mark.thorough
@given(FILES, FILES)
def test_a_rewritten_file_holds_the_new_values(before, after):
    assert Document("", rewrite(written(before), after).decode()).values == after


def test_a_change_behind_an_alias_stays_where_it_was_made():
    values = {"a": {"due": 1}, "b": {"due": 2}}
    assert Document("", rewrite("a: &same {due: 1}\nb: *same\n", values).decode()).values == values


def test_a_file_keeps_its_way_of_indenting():
    assert rewrite("a:\n- 1  # one\n", {"a": [1, 2]}) == b"a:\n- 1  # one\n- 2\n"
