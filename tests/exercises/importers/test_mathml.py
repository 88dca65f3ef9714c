import re
from contextlib import suppress
from html import escape

import pytest
from hypothesis import given

from exercises.importers.items import Unimportable
from exercises.importers.mathml import with_tex
from tests.exercises.importers.banks import moodle, only, reason
from tests.mutations import damaged

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
ROW = "<mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>"
DISGUISED = "«math xmlns=¨http://www.w3.org/1998/Math/MathML¨»«mi»§#960;«/mi»«mo»§lt;«/mo»«mn»4«/mn»«/math»"
FORMULAS = [
    (HALF, r"\frac{1}{2}"),
    ("<mi>&sigma;</mi><mo>&lt;</mo><mn>5</mn><mo>%</mo>", r"\sigma<5\%"),
    ("<msup><mrow><mo>(</mo><mi>a</mi><mo>+</mo><mi>b</mi><mo>)</mo></mrow><mn>2</mn></msup>", "{(a+b)}^{2}"),
    ("<mo>{</mo><mi>log</mi><mo>&ApplyFunction;</mo><mi>x</mi><mo>}</mo>", r"\{\operatorname{log}\,x\}"),
    ("<mtext>a_b in $</mtext>", r"\text{a\_bin\$}"),
    (
        f"<mfenced open='{{' close=''><mtable>{ROW * 2}</mtable></mfenced>",
        r"\left\{\begin{matrix}1&2\\1&2\end{matrix}\right.",
    ),
    ("<mfenced><mfrac linethickness='0'><mi>n</mi><mi>k</mi></mfrac></mfenced>", r"\left({n\atopk}\right)"),
    (
        f"<semantics>{HALF}<annotation encoding='application/x-tex'>\\tfrac12</annotation></semantics>",
        r"\tfrac12",
    ),
]


def prompt(text, written_in="html"):
    return only(moodle("essay", text, written_in=written_in)).spec.prompt.replace(" ", "")


@pytest.mark.parametrize(("mathml", "tex"), FORMULAS, ids=range(len(FORMULAS)))
def test_mathml_becomes_maths(mathml, tex):
    assert prompt(f"<p>Is <math>{mathml}</math>?</p>") == f"Is${tex}$?"


@pytest.mark.parametrize("written_in", ["html", "moodle_auto_format", "markdown", "plain_text"])
def test_mathtypes_formulas_become_maths_in_any_text(written_in):
    assert prompt(f"Is {DISGUISED}?", written_in) == r"Is$\pi<4$?"


def test_a_picture_of_a_formula_gives_it_once():
    assert prompt(f'<img data-mathml="{escape(DISGUISED)}" src="/f.png">') == r"$\pi<4$"
    canvas = (
        '<img class="equation_image" data-equation-content="x" src="/e"><span><math><mi>x</mi></math></span>'
    )
    assert prompt(f"{canvas} or <m:math>{HALF}</m:math>") == r"$x$or$\frac{1}{2}$"


@pytest.mark.parametrize(
    ("mathml", "why"),
    [
        ("<math><apply><plus/><ci>x</ci></apply></math>", "<plus>"),
        ("<math><mfrac><mn>1</mn></mfrac></math>", "damaged"),
        ("<math>1/2</math>", "damaged"),
        (f"<math>{HALF}", "damaged"),
    ],
)
def test_a_question_that_would_lose_a_formula_is_skipped(mathml, why):
    assert why in reason(moodle("essay", f"What is {mathml}?"))


@given(damaged([DISGUISED, *(f"<math>{mathml}</math>" for mathml, _ in FORMULAS)]))
def test_damaged_mathml_is_converted_or_named(text):
    with suppress(Unimportable):
        assert not re.fullmatch("<math>[^<]*(<(?!/?math)[^<]*)*</math>", with_tex(text, is_html=True))
