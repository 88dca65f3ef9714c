"""What a student sees is what the bank showed."""

import base64
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises import markup
from exercises.markup import plain
from tests.exercises.importers.banks import PNG, moodle, only, reason

DATA = base64.b64encode(PNG).decode()


def shown(text, **options):
    return markup.block(only(moodle("essay", text, **options)).spec.prompt).strip().replace("\n", "")


WORDS = st.sampled_from(
    [*"$*_<>&[]`~|#-+=!:'\"1a \n", "&amp;", "1. ", "\\ ", "<b>", "http://a.b", "---", "null"]
)


@given(st.lists(WORDS, max_size=12).map("".join).filter(lambda text: "$$" not in text))
def test_text_stays_text(text):
    text += "."
    answers = (
        f'<answer fraction="100"><text>{escape(text)}</text></answer><answer><text>other</text></answer>'
    )
    spec = only(moodle("multichoice", text, answers, written_in="plain_text")).spec
    expected = markup.block("x").replace("x", escape(text, quote=False).replace('"', "&quot;"))
    rendered = markup.block(spec.prompt).replace("<br />", "").replace("</p>\n<p>", " ")
    assert rendered.replace("<p>", "<p> ").split() == expected.replace("<p>", "<p> ").split()
    assert plain(spec.options[0].text).split() == text.split()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Is \(a_1 &lt; b^*\) $5?", '<p>Is <span class="math inline">a_1 &lt; b^*</span> $5?</p>'),
        (r"2\(x\)", '<p>2\u2060<span class="math inline">x</span></p>'),
        (r"<p>So</p><p>\[ a \\<br> b \]</p>", r'<p>So</p><div class="math block">a \\ b</div>'),
        (
            '<img class="equation_image" data-equation-content="x^2" src="/e">',
            '<p><span class="math inline">x^2</span></p>',
        ),
        ("10<sup>-3</sup> of CO<sub>2</sub>", "<p>10⁻³ of CO₂</p>"),
        ("<b>a</b><b>b</b> <i>c </i>d", "<p><strong>ab</strong> <em>c</em> d</p>"),
        ("<b>Note:</b>this", "<p>Note:this</p>"),
        ("<pre>if a*b:\n  $x$ ```</pre>", "<pre><code>if a*b:  $x$ ```</code></pre>"),
        ("<ol><li>a<li>b</ol>", "<ol><li>a</li><li>b</li></ol>"),
        ('<script>x()</script><a href="javascript:x()">Go</a>', "<p>Go</p>"),
        (
            'See!<a href="https://example.org/a (b)">it</a>',
            '<p>See!\u2060<a href="https://example.org/a%20%28b%29">it</a></p>',
        ),
    ],
)
def test_html_becomes_markdown_that_shows_the_same(source, expected):
    assert shown(source) == expected


def test_tables_and_moodles_other_formats_keep_their_meaning():
    assert "<td><code>a|b</code></td>" in shown(
        "<table><tr><th>h</th></tr><tr><td><code>a|b</code></td></tr></table>"
    )
    assert shown("List<String> is <b>not</b> so\nraw", written_in="moodle_auto_format") == (
        "<p>List&lt;String&gt; is <strong>not</strong> so<br />raw</p>"
    )
    assert shown(r"**a** \(x_1 * y_2 * z\) `$`", written_in="markdown") == (
        '<p><strong>a</strong> <span class="math inline">x_1 * y_2 * z</span> <code>$</code></p>'
    )


def test_code_in_an_option_keeps_its_lines():
    option = only("[html]Which? {=<pre>if x\\:\\n  y</pre> ~No}").spec.options[0]
    assert markup.inline(option.text) == "<code>if\xa0x:</code><br />\n<code>\xa0\xa0y</code>"


def test_embedded_images_are_kept():
    image = f'<p><img src="data:image/png;base64,{DATA}" alt="A tree" /></p>'
    file = f'<file name="a tree.png" path="/" encoding="base64">{DATA}</file>'
    assert shown('<img src="@@PLUGINFILE@@/a%20tree.png?time=1" alt="A tree">', files=file) == image
    assert shown(image) == image


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ('<img src="https://example.org/a.png">', "on another site"),
        ('<img src="@@PLUGINFILE@@/lost.png">', "lost.png is not in the bank"),
        ('<img src="data:image/svg+xml;base64,PHN2Zy8+">', "not PNG"),
        ('<iframe src="https://example.org"></iframe>', "<iframe>"),
    ],
)
def test_what_cannot_be_shown_is_noted(source, note):
    question = only(moodle("essay", f"Look: {source}"))
    assert note in question.notes
    assert "<img" not in markup.block(question.spec.prompt)


def test_a_question_too_large_or_deep_for_a_course_is_skipped():
    file = f'<file name="a.png">{base64.b64encode(PNG + bytes(100_000)).decode()}</file>'
    assert "5 MB" in reason(moodle("essay", '<img src="a.png">' * 53, files=file))
    assert "2 MB" in reason(moodle("essay", "a" * 2_100_000))
    assert "nested too deeply" in reason(moodle("essay", "<span>" * 1500))
    assert "4,000 HTML tags" in reason(moodle("essay", "<div>" * 5000))
