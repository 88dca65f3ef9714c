import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings
from tests.courses.exams.test_exam_in_chromium import tab_to

HOME = "/courses/paired/"
PROJECT = f"{HOME}assignments/project/"
FILES = {
    "course.yaml": """slug: paired
title: Paired course
assignments:
- {slug: project, title: Project, team_size: 2, attempts: 2, exercises: [double]}""",
    "exercises/double/exercise.yaml": """kind: function
title: Double it
prompt: Write `double(x)`.
function: double
points: 8
cases: [{args: [2], visible: true}, {args: [5]}]""",
    "exercises/double/starter.py": "",
    "exercises/double/solution.py": "def double(x):\n    return 2 * x\n",
}


def press(page, role, name):
    expect(target := page.get_by_role(role, name=name).first).to_be_visible()
    page.wait_for_load_state()
    tab_to(page, target)
    page.keyboard.press("Enter")


@pytest.mark.thorough
def test_by_keyboard_alone_a_pair_hands_in_once_and_both_get_the_mark(site, visit, tmp_path):
    site.run("load", write_course(tmp_path, FILES))
    site.enrol("paired", "paired-one", "paired-two", "paired-three")
    site.enrol("paired", "paired-teacher", role="instructor")
    one, two = visit(site, "paired-one"), visit(site, "paired-two")

    one.goto(PROJECT)
    press(one, "link", "Your group")
    press(one, "button", "Invite classmates")
    link = one.get_by_label("Your invitation").input_value()
    assert not findings(one)
    two.goto(link)
    assert not findings(two)
    press(two, "button", "Join this group")
    expect(two.get_by_text("You are now one group")).to_be_visible()

    press(two, "link", "Back to Project")
    press(two, "link", "Double it")
    tab_to(two, two.locator(".cm-content"))
    two.keyboard.type("double = lambda x: x + x")
    # The first closes the suggestions, and the second lets Tab leave the editor.
    two.keyboard.press("Escape")
    two.keyboard.press("Escape")
    press(two, "button", "Submit")
    expect(two.locator("#history")).to_contain_text("8 / 8")

    one.goto(PROJECT)
    press(one, "link", "Double it")
    expect(one.locator("#history")).to_contain_text("by paired-two")
    expect(one.locator("#history")).to_contain_text("1 attempt left")
    assert not findings(one)
    for page in (one, two):
        press(page, "link", "Marks")
        expect(page.get_by_role("row", name="Project")).to_contain_text("8 / 8")

    staff = visit(site, "paired-teacher")
    staff.goto(PROJECT)
    press(staff, "link", "All groups")
    expect(staff.get_by_role("heading", name="1 in no group")).to_be_visible()
    assert not findings(staff)
    sheet = b"username,group\npaired-one,Owls\npaired-three,Owls\npaired-two,\n"
    staff.get_by_label("Set groups from a sheet").set_input_files(
        {"name": "g.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    press(staff, "button", "Preview")
    expect(staff.get_by_role("cell", name="– → 8")).to_have_count(1)
    staff.get_by_role("button", name="Set these groups").dblclick()
    expect(staff.get_by_role("heading", name="Owls")).to_be_visible()
    press(staff, "link", "Move paired-two")
    expect(staff.get_by_text("Now working alone")).to_be_visible()
    assert not findings(staff)
