import pytest
from playwright.sync_api import expect

from tests.browsing import findings
from tests.courses.example import SOLUTION

pytestmark = pytest.mark.thorough
LOOP = "while True: pass\n"


def test_a_submission_and_a_snippet_are_cancelled(site, visit):
    site.enrol("example", "impatient")
    page = visit(site, "impatient")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/courses/example/assignments/own-pace/exercises/irises/")
    page.locator(".cm-content").fill(LOOP + SOLUTION)
    page.get_by_role("button", name="Submit", exact=True).first.click()
    expect(cancel := page.get_by_role("button", name="Cancel")).to_be_visible()
    assert findings(page) == []
    cancel.click()
    expect(page.locator("#outcome")).to_contain_text("No attempt spent")

    page.goto("/courses/example/lessons/mixing/")
    page.locator(".snippet .cm-content").fill(LOOP)
    page.get_by_role("button", name="Run").click()
    # A slow press, during which the page asks for the result more than once.
    cancel.click(delay=400)
    expect(page.locator(".snippet-outcome")).to_have_text("You cancelled this.")
