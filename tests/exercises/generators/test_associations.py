import re
import runpy

import pandas as pd
import pytest

from courses.spec.bundled import BUNDLED
from exercises.generators import associations
from tests.exercises.generators.harness import checks, table

BASKETS = [
    {"bread", "cola", "milk"},
    {"beer", "bread"},
    {"beer", "cola", "nappies", "milk"},
    {"beer", "bread", "nappies", "milk"},
    {"cola", "nappies", "milk"},
]
TEXTBOOK_RULES = [({"milk"}, "cola", 0.6, 0.75), ({"nappies", "milk"}, "beer", 0.4, 0.667)]


@checks(associations.support_and_confidence, {}, {"left_items": 2, "visits": 8})
def test_support_and_confidence(shown, visits=10, left_items=1):
    has = pd.Series([row[1] for row in table(shown.prompt)[1:]]).str.get_dummies(", ").astype(bool)
    left, (right,) = (side.split(", ") for side in re.findall(r"\{(.*?)\}", shown.prompt))
    assert (len(has), len(left)) == (visits, left_items)
    a, b = has[left].all(axis=1), has[right]
    return [(a & b).mean(), b[a].mean(), (a & b).mean() / (a.mean() * b.mean())]


@pytest.mark.parametrize(("left", "right", "support", "confidence"), TEXTBOOK_RULES)
def test_the_textbook_baskets_give_the_textbook_figures(left, right, support, confidence, monkeypatch):
    # Such small baskets cannot tell every mistake from the key, which would have the variant thrown away.
    monkeypatch.setattr("grader.generating.require", lambda _: None)
    answers = [part.answer for part in associations._measures(BASKETS, left, right)]
    assert answers[:2] == pytest.approx([support, confidence], abs=5e-4)


@pytest.mark.parametrize(("left", "right", "support", "confidence"), TEXTBOOK_RULES)
def test_the_courses_solution_gives_them_too(left, right, support, confidence):
    solution = runpy.run_path(BUNDLED / "exercises/rule-strength-function/solution.py")["rule_strength"]
    assert solution(BASKETS, left, [right])[:2] == pytest.approx((support, confidence), abs=5e-4)
