import re

from playwright.sync_api import expect

from tests.browsing import findings
from tests.exercises.importers.banks import PNG
from tests.sites import PASSWORD

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="9"/></svg>'


def test_a_course_is_written_and_published_without_a_file(site, visit):
    site.script(f"""
from django.contrib.auth.models import Permission
from courses.models import User
author = User.objects.create_user("test-author", password={PASSWORD!r})
author.user_permissions.add(Permission.objects.get(codename="add_course"))""")
    page = visit(site, "test-author")
    page.get_by_role("link", name="Create a course").click()
    page.get_by_label("Title").fill("Written here")
    page.get_by_label("Nothing: an empty course").check()
    page.get_by_role("button", name="Create the course").click()

    page.get_by_label("Title of a new exercise").fill("Honest rows")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add option").click()
    expect(page.locator('[name="f.options.2.text"]')).to_be_focused()
    page.keyboard.type("Whichever score best")
    page.locator("#image").set_input_files({"name": "dot.png", "mimeType": "image/png", "buffer": PNG})
    expect(page.get_by_label("Prompt")).to_have_value(re.compile(r"\S\s+!\[.*\]\(dot\.png\)"))
    page.locator('[name="f.options.2.text"]').press("Enter")
    expect(page.locator(".question img")).to_have_js_property("naturalWidth", 1)
    page.get_by_role("radio", name="Whichever score best").check()
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".verdict")).to_contain_text("0 of 1 point")
    assert findings(page) == []

    page.get_by_role("link", name="Contents").click()
    page.get_by_label("Title of a new lesson").fill("Testing")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Code to run").click()
    assert page.get_by_label("The lesson, in Markdown").input_value().startswith("# Testing")
    page.get_by_label("The lesson, in Markdown").fill("# Testing\n\nKeep $n$ rows **aside**.")
    page.locator("#image").set_input_files({"name": "dot.svg", "mimeType": "image/svg+xml", "buffer": SVG})
    expect(page.locator("#as-typed img")).to_have_js_property("naturalWidth", 40)
    page.get_by_label("Insert an exercise").select_option(label="Honest rows")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saved in the draft")).to_be_visible()

    page.get_by_role("link", name="Review and publish").click()
    page.get_by_role("button", name="Check and publish").click()
    page.get_by_role("link", name="Open the course").click()
    page.get_by_role("link", name="Testing").click()
    expect(page.get_by_role("radio", name="Whichever score best")).to_be_visible()
    expect(page.locator("article img[src$=svg]")).to_have_js_property("naturalWidth", 40)
