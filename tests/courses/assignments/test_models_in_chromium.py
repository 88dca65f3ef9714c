import json

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import wait_until_idle, write_course
from tests.browsing import findings
from tests.exercises.kinds.models import PATIENTS, fitting, patients
from tests.exercises.kinds.test_generalization import VALIDATED
from tests.exercises.kinds.test_model_tasks import ACCURACY, COST, zipped

CRITERIA = [
    {"metric": "accuracy", "at_least": 0.78, "points": 4},
    {"metric": "own_estimate", "points": 2},
    {"metric": "sensitivity", "worst": "sex", "at_least": 0.3, "points": 2},
    COST | {"costs": {"ill": {"well": 2}}},
]
SOLUTION = fitting("LogisticRegression()", VALIDATED)
COURSE = """slug: ward
title: Ward
assignments:
  - {slug: models, title: Models, exercises: [illness, digits]}
"""


def exercise(title, data, criteria):
    return json.dumps(
        {"kind": "model", "title": title, "prompt": "Predict it.", "data": data, "criteria": criteria}
    )


@pytest.mark.thorough
def test_groups_pictures_and_a_flag_from_the_result_to_a_zero(site, visit, tmp_path):
    files = {
        "course.yaml": COURSE,
        "rows.csv": patients().to_csv(index=False),
        "digits.zip": zipped(),
        "exercises/illness/exercise.yaml": exercise(
            "Illness", {"file": "rows.csv", "target": "y"} | PATIENTS, CRITERIA
        ),
        "exercises/illness/solution.py": SOLUTION,
        "exercises/digits/exercise.yaml": exercise(
            "Digits", {"file": "digits.zip", "target": "digit"}, ACCURACY
        ),
    }
    site.run("load", write_course(tmp_path, files))
    site.enrol("ward", "ward-instructor", role="instructor")
    [token] = site.enrol("ward", "ward-student")
    site.client(token).graded("ward/models/illness", SOLUTION)

    page = visit(site, "ward-student")
    page.goto("/courses/ward/assignments/models/exercises/digits/")
    expect(page.get_by_alt_text("Training picture")).to_have_count(12)
    assert findings(page) == []
    page.goto("/courses/ward/assignments/models/exercises/illness/")
    expect(page.get_by_role("row", name="female")).to_be_visible()
    expect(page.get_by_text("You expected 0.8")).to_be_visible()
    assert findings(page) == []

    page = visit(site, "ward-instructor")
    page.goto("/courses/ward/gradebook/flags/")
    page.get_by_role("button", name="Look now").click()
    wait_until_idle(site)
    page.goto("/courses/ward/gradebook/")
    page.get_by_role("link", name="⚑").click()
    expect(page.get_by_text("word for word")).to_be_visible()
    page.get_by_text("Zero this exercise").click()
    page.locator(".flag").get_by_label("Reason").fill("This is our solution.")
    assert findings(page) == []
    page.get_by_role("button", name="Zero it").click()
    page.get_by_role("button", name="no marks for it").click()
    expect(page.get_by_text("Staff gave “Illness” no marks")).to_be_visible()
