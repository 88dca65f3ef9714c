import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises import markup
from exercises.maths import as_text


def maths_in(source):
    return re.findall(r'(?s)class="math (\w+)">\s*(.*?)\s*<', markup.block(source))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("The loss is\n$$\na_1 * b_2\n- c_3 * d\n$$\nand so on.", [("block", "a_1 * b_2\n- c_3 * d")]),
        ("The loss is $$a_1 + b_2$$, and so on.", [("block", "a_1 + b_2")]),
        ("The loss is $$\na\n$$\nand then\n$$\nb\n$$", [("block", "a"), ("block", "b")]),
        ("> $$\n> a\n>\n> b\n> $$", [("block", "a\n\nb")]),
        ("- So\n  $$a$$\n- and $b$", [("block", "a"), ("inline", "b")]),
        (r"Take \(x_1\) and \( y_2 \).", [("inline", "x_1"), ("inline", "y_2")]),
        ("So\n\\[\nx^2\n\\]", [("block", "x^2")]),
        (r"\[\alpha\]", [("block", r"\alpha")]),
        (r"\[see below\]", []),
        ("It costs $5 and $10, or `$$x$$` and \\$x\\$.", []),
        ("$$\nnever closed", []),
        ("| $|x|$ | b |\n|---|---|\n| $P(a|b)$ | 2 |", [("inline", "|x|"), ("inline", "P(a|b)")]),
    ],
)
def test_maths_is_found_where_people_write_it(source, found):
    assert maths_in(source) == found


def test_a_table_of_prices_keeps_its_columns():
    html = markup.block("|price ($)|cost ($)|\n|-|-|\n|$5|$6|")
    assert re.findall(r"<t[hd]>(.*?)</t", html) == ["price ($)", "cost ($)", "$5", "$6"]


@given(st.lists(st.sampled_from(["$", "$$", "\\(", "\\)", "\\[", "\\]", "|", "\n", "> ", "- ", "|-|", "<x"])))
def test_any_text_renders_and_stays_text(pieces):
    html = markup.block("".join(pieces))
    assert "<x" not in html and "\ufdef" not in html


def test_tex_has_a_plain_form_for_titles():
    assert list(map(as_text, ["k", r"\lambda", r"\mathrm{L}_1", r"\log n"])) == ["k", "λ", "L_1", "log n"]
