"""The harness catches each fault that it is there to catch."""

import pytest

from grader.questions import Choice, Number, NumberResponse, Option
from tests.exercises.generators.harness import check, numbers


def doubling(rng, *, error=0, most=10**6, slip_credit=0) -> Number:
    value = int(rng.integers(1, most))
    slip = NumberResponse(value=-value, mistake="negated", credit=slip_credit)
    return Number(
        prompt=f"Double {value}.", answer=2 * value + error, decimals=0, responses=[slip], solution="Add."
    )


def larger(rng, *, shuffle) -> Choice:
    value = int(rng.integers(10**6))
    options = [Option(text=str(value)), Option(text=str(value + 1), correct=True)]
    return Choice(prompt="Which is larger?", options=options, shuffle=shuffle, solution="Count.")


def always_yes(rng) -> Choice:
    options = [Option(text="yes", correct=True), Option(text="no")]
    return Choice(prompt=f"Is {rng.integers(10**6)} whole?", options=options, solution="It is.")


def twice(shown, **_):
    return 2 * numbers(shown.prompt)[0]


def largest(shown, **_):
    return max(shown.options, key=int)


def test_sound_generators_pass():
    check(doubling, twice, {}, seeds=20)
    check(larger, largest, {"shuffle": True}, seeds=100)


@pytest.mark.parametrize(
    ("generator", "work_out", "parameters", "message"),
    [
        (doubling, twice, {"error": 1}, "what is shown gives"),
        (doubling, twice, {"most": 5}, "variants differ"),
        (doubling, twice, {"slip_credit": 1}, "full marks"),
        (larger, largest, {"shuffle": False}, "1 is the key 100 times"),
        (always_yes, lambda shown: "yes", {}, "'yes' is the key 100 times"),
    ],
)
def test_a_faulty_generator_fails(generator, work_out, parameters, message):
    with pytest.raises(AssertionError, match=message):
        check(generator, work_out, parameters, seeds=100)
