import numpy as np
import pytest
from pydantic import ValidationError

from grader.generating import Mistake, Unclear, fixed, generator, markdown_table, number, require
from grader.questions import Number


def slips(*values):
    return [Mistake("slip", value, "") for value in values]


@pytest.mark.parametrize("values", [(0.5,), (0.501,), (0.3, 0.301)])
def test_a_mistake_close_to_the_key_or_to_another_spoils_the_variant(values):
    with pytest.raises(Unclear):
        number(0.5, slips(*values), prompt="")


def test_more_steps_need_mistakes_further_away():
    assert number(0.5, slips(0.503), prompt="Why?").responses[0].value == 0.503
    with pytest.raises(Unclear):
        number(0.5, slips(0.503), prompt="", steps=4)


def test_a_variant_that_would_fail_rounding_by_hand_is_spoilt():
    assert number(0.1685, prompt="", steps=3, by_hand=0.168).steps == 3
    with pytest.raises(Unclear):
        number(0.1685, prompt="", steps=3, by_hand=0.166)


@generator
def roll(rng: np.random.Generator, *, least: int = 6, decimals: int = 0) -> Number:
    face = int(rng.integers(1, 7))
    require(face >= least)
    return Number(answer=face, decimals=decimals)


def test_a_generator_draws_again_until_a_variant_is_kept():
    assert {roll(np.random.default_rng(seed)).answer for seed in range(20)} == {6}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"least": 7}, "None of 2000 variants"),
        ({"least": "six"}, "roll: `least`: .*whole number.*got 'six'"),
        ({"most": 3}, r"no parameter `most` \(its parameters: least, decimals\)"),
    ],
)
def test_unusable_parameters_are_explained(parameters, message):
    with pytest.raises(ValueError, match=message):
        roll(np.random.default_rng(0), **parameters)


def test_a_badly_built_question_is_not_blamed_on_a_parameter():
    with pytest.raises(ValidationError, match="for Number"):
        roll(np.random.default_rng(0), decimals=-1)


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(0.625, 2, "0.63"), (1.005, 2, "1.01"), (-0.0001, 3, "0.000"), (2.5, 0, "3")],
)
def test_numbers_are_rounded_as_on_paper(value, decimals, text):
    assert fixed(value, decimals) == text


def test_a_bar_in_a_cell_does_not_start_a_column():
    assert markdown_table(["P(a|b)"], [[1]]) == "| P(a\\|b) |\n| --- |\n| 1 |"
