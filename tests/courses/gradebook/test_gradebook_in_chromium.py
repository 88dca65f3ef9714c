import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course

HOME = "/courses/marked/"
SUM = "kind: number\ntitle: A sum\nprompt: What is two and two?\npoints: 2\nanswer: {}"
FILES = {
    "course.yaml": """slug: marked
title: Marked course
late_days: 3
grading: {categories: {homework: {weight: 1}}, letters: {A: 80, B: 0}}
assignments: [{slug: first, title: First week, due: 2099-02-01, exercises: [sum, why]}]""",
    "exercises/sum/exercise.yaml": SUM.format(5),
    "exercises/why/exercise.yaml": "kind: essay\ntitle: Why split?\nprompt: Say why.\npoints: 4",
}
WORK = """
from courses.assignments import attempts
from courses.marks import work
from courses.policy.student_state import StudentState
from courses.models import Member
from exercises.kinds import Entry
Member.objects.filter(user__username="marker").update(role="instructor")
for member in Member.objects.filter(course__slug="marked", role="student").order_by("pk"):
    state = StudentState(member)
    for item in state.outline.items.values():
        attempts.answer(state, work.open_work(member, item.exercise, item), Entry({"answer": "4"}))
"""


@pytest.fixture
def marked(site, tmp_path):
    site.run("load", write_course(tmp_path, FILES))
    site.enrol("marked", "marked-1", "marked-2", "marker")
    site.script(WORK)
    site.run("load", write_course(tmp_path, {"exercises/sum/exercise.yaml": SUM.format(4)}))
    return site


def test_essays_are_marked_from_the_keyboard_and_a_key_is_regraded(marked, visit):
    page = visit(marked, "marker")
    page.goto(f"{HOME}gradebook/marking/")
    page.get_by_role("link", name="Mark 2").click()
    expect(page.get_by_label("Points, out of")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.type("3")
    page.keyboard.press("Tab")
    page.keyboard.type("Name the leak.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1 of 2 marked")).to_be_visible()
    expect(page.get_by_label("Points, out of")).to_be_focused()
    page.keyboard.type("4\n")
    expect(page.get_by_text("is marked.")).to_be_visible()
    page.get_by_role("link", name="Share out and release").click()
    page.get_by_role("button", name="Release hand marks").click()
    page.get_by_role("button", name="Release the hand marks of").click()
    page.get_by_role("link", name="Hand marking").click()

    page.get_by_role("link", name="Regrading").click()
    page.get_by_role("button", name="Preview", exact=True).click()
    page.get_by_label("What was wrong").fill("Two and two make four.")
    page.get_by_role("button", name="Apply the regrade, lowering no mark").click()
    expect(page.get_by_text("Applied to 2 students")).to_be_visible()

    page.goto(f"{HOME}gradebook/")
    expect(page.get_by_role("row", name="marked-1")).to_contain_text("83.33% A")
    page.get_by_role("link", name="marked-1").click()
    expect(page.get_by_text("Name the leak.")).to_be_visible()
