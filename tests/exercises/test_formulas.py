import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.formulas import Formula, draw, faults
from grader.results import Unreadable


def question(formula="a", prompt="[[a]]", **keys):
    return Formula(prompt=prompt, formula=formula, **{"values": {"a": "1 to 9"}} | keys)


def drawn(recipe, **more):
    asked = question(values={"a": recipe} | more)
    return {draw(asked, seed).prompt for seed in range(120)}


@pytest.mark.parametrize(
    ("recipe", "values"),
    [
        ("-1 to 2", "-1 0 1 2"),
        ("1 to 8 by 3", "1 4 7"),
        ("0.1 to 0.4", "0.1 0.2 0.3 0.4"),
        ("0,5 to 1 by 0.25", "0.5 0.75 1"),
        ("3 or 5 or 10 to 11", "3 5 10 11"),
        ("0.25 * n to n / 2", "3 4 5"),
        ("n^2 + 1e3", "1100"),
    ],
)
def test_every_value_of_a_recipe_is_drawn_and_no_other(recipe, values):
    assert drawn(recipe, n=10) == set(values.split())


@given(st.integers(0, 2**63))
def test_the_key_and_the_feedback_follow_from_the_numbers_shown(seed):
    made = draw(
        question(
            "(2x + 1) / (x - y)",
            "With x = [[x]] and y = [[ y ]]?",
            values={"y": "1 to x", "x": "1 to 20"},
            require=["2 < y != 7"],
            responses=[{"formula": "y", "mistake": "only y", "feedback": "That is just [[y]]."}],
            decimals=2,
            solution="[[answer]]",
        ),
        seed,
    )
    x, y = map(int, re.findall(r"\d+", made.prompt))
    assert 2 < y < x and y != 7
    assert made.answer == pytest.approx(Fraction(2 * x + 1, x - y))
    assert float(made.solution) == pytest.approx(made.answer, abs=0.0051)
    assert (made.responses[0].value, made.responses[0].feedback) == (y, f"That is just {y}.")


def test_mending_the_formula_or_adding_a_value_keeps_each_students_numbers():
    mended = question("a + b", values={"b": "1 to 99", "a": "1 to 9"})
    assert all(draw(question(), seed).prompt == draw(mended, seed).prompt for seed in range(20))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"formula": "a + total"}, "“total” is not among the values"),
        ({"formula": "__import__('os')"}, "not among the values"),
        ({"prompt": "[[b]]"}, "[[b]] is not among"),
        ({"responses": [{"formula": "a", "feedback": "[[answer]]"}]}, "Only the solution"),
        ({"values": {"a": "b", "b": "a + 1"}}, "in a circle"),
        ({"values": {"a": "1", "e": "2"}}, "already has a meaning"),
        ({"require": ["a"]}, "needs one of"),
    ],
)
def test_a_misused_name_is_reported(keys, words):
    assert words in " ".join(message for _, message in faults(question(**keys)))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"require": ["a > 9"]}, "“a > 9” did not hold"),
        ({"formula": "a / 0"}, "divides by zero"),
        ({"formula": "9^9^9^a"}, "too large"),
        ({"values": {"a": "9 to 1"}}, "no value between"),
        ({"values": {"a": "1 to 9 by 0"}}, "above zero"),
    ],
)
def test_a_question_that_cannot_be_drawn_says_why(keys, words):
    with pytest.raises(Unreadable, match=words):
        draw(question(**keys), 1)
