import numpy as np
import pytest

from exercises.generators import messages


@pytest.fixture(scope="module")
def inbox():
    return messages.after_surgery(np.random.default_rng(0), rows=2000)


def test_messages_depend_on_the_seed_alone(inbox):
    assert inbox.equals(messages.after_surgery(np.random.default_rng(0), rows=2000))


@pytest.mark.parametrize(
    ("bad", "good"),
    [("am dizzy", "not dizzy"), ("not eating", "am eating"), ("no appetite", "some appetite")],
)
def test_a_denial_turns_the_route_round(inbox, bad, good):
    def to_nurse(phrase):
        return (inbox.route[inbox.message.str.contains(phrase)] == "nurse").mean()

    assert to_nurse(bad) > 0.85 and to_nurse(good) < 0.4
