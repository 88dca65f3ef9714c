import re

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings

pytestmark = pytest.mark.thorough
COURSE = {
    "course.yaml": "slug: drawn\ntitle: Drawn\nlessons: [means]",
    "lessons/means.md": "# $k$-means\n\n## Choosing $k$\n\n"
    "The loss is\n$$\na_1\n- b_2\n$$\nor $$c^2$$, or \\(d\\).\n\n"
    "| $|x|$ | y |\n|-|-|\n| 1 | 2 |\n\n```python run\nprint(1)\n```\n",
}


@pytest.fixture(scope="module")
def drawn(site, tmp_path_factory):
    site.run("load", write_course(tmp_path_factory.mktemp("drawn"), COURSE))
    site.enrol("drawn", "drawn-author", role="instructor")
    return site


def test_a_randomised_question_is_written_tried_and_set(drawn, visit):
    page = visit(drawn, "drawn-author")
    page.goto("/courses/drawn/edit/generators/")
    page.get_by_label("Title of a new question").fill("Missed")
    page.get_by_role("button", name="With formulas").click()
    page.get_by_role("button", name="Add value").click()
    page.get_by_label("Name of value 3").fill("days")
    page.locator('[name="f.values.2"]').fill("2 or 5")
    page.get_by_label("Prompt").fill("Of [[patients]], [[right]] are seen in [[days]] days. How many a day?")
    page.locator('[name="f.formula"]').fill("right / days")
    page.locator('[name="f.formula"]').press("Enter")
    card = page.locator(".question")
    expect(card).to_contain_text("How many a day?")
    seen, days = re.search(r"(\d+) are seen in (\d)", card.inner_text()).groups()
    card.get_by_role("textbox").fill(f"{seen}/{days}")
    card.get_by_role("button", name="Check").click()
    expect(card).to_contain_text("Correct.")
    assert not findings(page)

    page.goto("/courses/drawn/edit/")
    page.get_by_label("All that are shown").check()
    assert not findings(page)
    page.get_by_role("button", name="Add the ticked exercises").click()
    expect(page.locator('[name="f.exercises.0"]')).to_have_value("missed")


def test_a_lessons_maths_is_typeset_and_reset_clears_a_traceback(drawn, visit):
    page = visit(drawn, "drawn-author")
    page.goto("/courses/drawn/lessons/means/")
    expect(page.locator(".katex")).to_have_count(7)
    page.locator(".cm-content").fill("1 / 0")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".snippet-outcome")).to_contain_text("ZeroDivisionError")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".snippet-outcome")).to_be_empty()
