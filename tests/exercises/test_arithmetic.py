import math
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.arithmetic import evaluate, written
from grader.results import Unreadable
from tests.exercises.kinds.examples import GUIDE
from tests.mutations import jumbled, mutated


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("5.", 5),
        (",5", 0.5),
        ("= +0.5", 0.5),
        ("12,5 %", 0.125),
        ("1234,567", 1234.567),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("1.234", 1.234),
        ("1'234", 1234),
        ("1\u202f234,567", 1234.567),
        ("１２．５", 12.5),
        ("٣٫٥", 3.5),
        ("3²", 9),
        ("10⁻²", 0.01),
        ("1½", 1.5),
        ("-1 ½", -1.5),
        ("4x10^2", 400),
        ("3 × 4 ÷ 8", 1.5),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("(-2)^3", -8),
        ("8 - 2 - 1", 5),
        ("[1 + 2](3)", 9),
        ("√16 + 1", 5),
        ("2π", 2 * math.pi),
        ("1/(1 + e^-2)", 1 / (1 + math.exp(-2))),
        ("-(1/3)LOG_2(1/3) - 2/3 log₂(2/3)", math.log2(3) - 2 / 3),
        ("1 - max(2/6, 4/6)", 1 / 3),
        ("1000.1 - 1000", 0.1),
    ],
)
def test_numbers_are_read_as_people_write_them(typed, value):
    assert evaluate(typed) == pytest.approx(value, rel=1e-14, abs=0)


def test_the_guides_table_is_true():
    table = GUIDE.partition("| Typed | Read as |")[2].partition("\n\n")[0]
    rows = re.findall(r"\| (`.*) \| (\S+) \|", table)
    assert len(rows) == 6
    for examples, value in rows:
        assert {evaluate(typed) for typed in re.findall("`(.*?)`", examples)} == {float(value)}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Type a number"),
        ("inf", "“inf” is not a number"),
        ("0.5 or 0.6", "“or” is not a number"),
        ("1 1/2", "Give one number"),
        ("1 2345", "Give one number"),
        ("0, 75", "“,” does not belong"),
        ("1.2.3", "not one number"),
        ("1,23,4", "not one number"),
        ("2,500", "2.500 or 2500"),
        ("1 +", "missing at the end"),
        ("(1", "not closed"),
        ("1)", "does not belong"),
        ("0/0", "divides by zero"),
        ("0^0", "no value"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "no value"),
        ("0 log2(0)", "above zero"),
        ("log(8)", "log2, ln or log10"),
        ("log(8, 2)", "log2, ln or log10"),
        ("ln 2", "brackets"),
        ("max(1,2)", "comma and a space"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("exp(1e200)", "too large"),
        ("(" * 100 + "1" + ")" * 100, "too deeply"),
        ("-" * 200 + "1", "too deeply"),
        ("1+" * 200 + "1", "too long"),
        ("__import__('os')", "does not belong"),
    ],
)
def test_anything_else_is_refused_with_its_cause(typed, cause):
    with pytest.raises(Unreadable, match=re.escape(cause)):
        evaluate(typed)


def test_everything_up_to_the_limits_is_read():
    assert evaluate("1+" * 149 + "10") == 159
    assert evaluate("(" * 29 + "1" + ")" * 29) == 1


def test_names_stand_for_their_values():
    assert evaluate("x1 * x / (tp + x)", names={"x1": 6, "x": 2, "tp": 1}) == 4


@given(st.floats(-1e200, 1e200).filter(lambda value: not 0 < abs(value) < 1e-200))
def test_any_float_reads_back(value):
    assert evaluate(repr(value)) == value
    assert evaluate(written(value)) == pytest.approx(value, rel=1e-14, abs=0)


@given(st.integers(-(10**12), 10**12), st.sampled_from([",", " ", "'", "\u2009"]))
def test_thousands_may_be_grouped(number, separator):
    assert evaluate(f"{number:,}".replace(",", separator), whole=True) == number


@given(st.integers(1, 99), st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 99)), max_size=8))
def test_precedence_agrees_with_exact_fractions(first, rest):
    terms = [Fraction(first)]
    for sign, number in rest:
        if sign in "+-":
            terms.append(Fraction(f"{sign}{number}"))
        else:
            terms[-1] *= Fraction(number) if sign == "*" else Fraction(1, number)
    typed = str(first) + "".join(f" {sign} {number}" for sign, number in rest)
    assert evaluate(typed) == pytest.approx(float(sum(terms)), rel=1e-15, abs=1e-20)


TYPED = ["1 - (2/6)^2", "-0.5log2(1,234.5e-3)", "max(1½, √2) x 10⁻³%", "1/(1 + e^-2)", "1 234,5 ÷ exp(2π)"]
PIECES = [
    *"019.,;' eEx^()[]+-*/%=√π½²⁻٣५\0\u202c\ud800",
    *("**", "000", "e999", "e-999", "9" * 40, "ln(", "log2(", "exp(", "sqrt(", "max(", ", ", "nan"),
]


def reads_or_says_why(typed):
    for whole in (False, True):
        try:
            assert math.isfinite(evaluate(typed, whole=whole))
        except Unreadable as error:
            assert str(error).endswith(".")


@given(st.randoms(use_true_random=False))
def test_a_jumble_of_signs_gives_a_finite_number_or_a_reason(rng):
    reads_or_says_why(jumbled(rng, PIECES))


@settings(max_examples=120)
@given(st.randoms(use_true_random=False))
def test_a_damaged_answer_gives_a_finite_number_or_a_reason(rng):
    reads_or_says_why(mutated(rng, TYPED, PIECES))
