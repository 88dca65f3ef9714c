"""What is shown of a student's cells and essays, and that none of it can run or fetch anything."""

import base64

import pytest
from bs4 import BeautifulSoup
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from exercises.notebook_display import LEFT_OUT, Display
from exercises.student_markup import essay_text
from grader.notebooks.cells import read_cells
from tests.courses.answers.uploads import code, notebook, picture, shown

PNG = base64.b64encode(picture()).decode()
TABLE = """<div><style scoped>.dataframe th { color: red }</style><table border="1" class="dataframe">
<thead><tr><th></th><th colspan="2">a</th></tr></thead><tr><th>0</th><td>1.5</td></tr></table>
<button onclick="convert()"><svg><title>icon</title></svg></button><script>convert = 1</script></div>"""
ACTIVE = [
    "<script>alert(1)</script>",
    '<img src="/elsewhere" onerror="alert(1)">',
    '<b hx-get="/elsewhere" hx-trigger="load" id="main" style="position: fixed">bold</b>',
    '<form action="/elsewhere"><input name="points"></form>',
    '<iframe srcdoc="a"></iframe><link rel="stylesheet" href="/a"><meta http-equiv="refresh" content="0">',
    "[link](javascript:alert(1)) [own](/elsewhere) ![picture](/elsewhere) <a href='/elsewhere'>a</a>",
    "</div></div></table><table><td>",
    '\n```python" onclick="a\ncode\n```\n',
    "$</span><script>$",
    *"<>\"'`$\n",
]


def page_of(*cells):
    blocks = Display().blocks(read_cells(notebook(*cells)))
    return BeautifulSoup(render_to_string("code/cells.html", {"cells": blocks}), "html.parser")


@pytest.mark.parametrize(
    ("source", "maths"),
    [
        ("So $a_1 * b_2$ and $ c $.", ["a_1 * b_2", "c"]),
        (
            "\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}",
            ["\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}"],
        ),
        ("It costs $5 and $10.", []),
    ],
)
def test_maths_is_found_as_jupyter_finds_it(source, maths):
    assert [each.text for each in page_of(source).select(".math")] == maths


def test_formatting_tags_format_and_others_stay_text():
    page = page_of('H<sub>2</sub>O is <font color="red">wet</font> if a <b and c> d, <type> or <script>.')
    assert page.sub.text == "2"
    assert page.text.strip() == "H2O is wet if a <b and c> d, <type> or <script>."


def test_a_data_frame_is_a_table_without_its_styles_and_buttons():
    page = page_of(code("", shown(text_html=TABLE, text_plain="plain")))
    assert list(page.stripped_strings) == ["a", "0", "1.5"]
    assert page.select_one("th")["colspan"] == "2"


def test_pasted_pictures_keep_their_places():
    source = f'One ![a](attachment:a%20b.png) two <img width="9" src="data:image/png;base64,{PNG}"> three'
    page = page_of(
        {"cell_type": "markdown", "source": source, "attachments": {"a b.png": {"image/png": PNG}}}
    )
    order = [each.text.strip() or each.img["width"] for each in page.find_all(recursive=False)]
    assert order == ["One", "40", "two", "40", "three"]


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ({"output_type": "error", "ename": "KeyError", "evalue": "\x1b[31m'age'"}, "KeyError: 'age'"),
        ({"output_type": "stream", "name": "stdout", "text": ["epoch\n"] * 9000 + ["auc 0.9"]}, "auc 0.9"),
        (shown(text_html="<div><script>Plotly.newPlot()</script></div>"), "An interactive output"),
        (shown(text_html='<div class="sk-top-container"><table>', text_plain="Ridge()"), "Ridge()"),
        (shown(text_html="<h3>Best</h3>", text_plain="<IPython.core.display.HTML object>"), "Best"),
        (shown(image_png=b"<html>"), "cannot be read"),
    ],
)
def test_each_output_shows_its_result_or_why_not(output, text):
    assert text in page_of(code("", output)).text


def test_a_huge_notebook_is_cut_and_says_so():
    page = page_of(*["word " * 200] * 400, "the end")
    assert LEFT_OUT in page.text
    assert "the end" not in page.text


def test_an_essay_keeps_its_signs_and_gets_maths_and_tables():
    typed = "2*3*4 and a_b_c\n> 5\n# of rows\n1) [x](y) &amp; \\* <b>\n7) end"
    assert BeautifulSoup(essay_text(typed), "html.parser").text.strip() == typed
    page = BeautifulSoup(essay_text("$p^2$\n\n| a |\n|---|\n| 1 |"), "html.parser")
    assert (page.select_one(".math").text, page.td.text) == ("p^2", "1")


@given(st.lists(st.sampled_from(ACTIVE), min_size=1, max_size=6).map("".join))
def test_nothing_active_is_left(text):
    outputs = [shown(text_html=f"<table><td>{text}"), shown(text_markdown=text), shown(text_plain=text)]
    page = page_of(text, code(text, *outputs))
    page.append(BeautifulSoup(essay_text(text), "html.parser"))
    for tag in page.find_all():
        assert tag.name not in ("script", "img", "form", "input", "iframe", "link", "meta", "style")
        assert set(tag.attrs) <= {"class", "tabindex", "target", "rel"}


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["stream", "error", PNG, "<svg"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["output_type", "data", "text", "image/png", "image/svg+xml", "text/html", "a"]),
            inner,
        )
    ),
    max_leaves=6,
)


@given(st.lists(JSON, max_size=4), JSON)
def test_outputs_of_any_shape_leave_the_rest_of_the_notebook_shown(outputs, attachments):
    pasted = {"cell_type": "markdown", "source": "![](attachment:a)", "attachments": attachments}
    assert "the end" in page_of(code("", *outputs), pasted, "the end").text
