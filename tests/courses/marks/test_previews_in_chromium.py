import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings

HOME = "/courses/previewed/"
COURSE = """slug: previewed
title: Previewed course
assignments:
- {{slug: first, title: First week, due: 2020-02-01, late: [{{days: 1, penalty: {}}}], exercises: [sum]}}"""
FILES = {
    "course.yaml": COURSE.format(0.25),
    "exercises/sum/exercise.yaml": "kind: number\ntitle: A sum\nprompt: Two and two?\npoints: 8\nanswer: 4",
}
STUDENTS = [f"previewed-{number}" for number in range(12)]
WORK = f"""
from datetime import UTC, datetime
from courses.assignments import attempts
from courses.authoring.drafts import save
from courses.marks.work import open_work
from courses.models import Member
from courses.policy.student_state import StudentState
from exercises.kinds import Entry
for member in Member.objects.filter(course__slug="previewed", role="student"):
    state = StudentState(member, datetime(2020, 2, 2, 12, tzinfo=UTC))
    [item] = state.outline.items.values()
    attempts.answer(state, open_work(member, item.exercise, item), Entry({{"answer": "4"}}))
instructor = Member.objects.get(user__username="previewer")
save(instructor, {{"course.yaml": {COURSE.format(0.5).encode()!r}}}, "Edit")
"""


@pytest.mark.thorough
def test_staff_see_who_is_affected_and_confirm_once(site, visit, tmp_path):
    site.run("load", write_course(tmp_path, FILES))
    site.enrol("previewed", *STUDENTS)
    site.enrol("previewed", "previewer", role="instructor")
    site.script(WORK)
    page = visit(site, "previewer")

    page.goto(f"{HOME}gradebook/time/first/")
    page.get_by_label("Students").fill("previewed-0, previewed-1")
    page.get_by_label("New due date").fill("2020-02-05")
    page.get_by_role("button", name="Grant").click()
    expect(page.get_by_role("cell", name="6 → 8")).to_have_count(2)
    assert not findings(page)
    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_label("Students")).to_have_value("previewed-0, previewed-1")
    page.get_by_role("button", name="Grant").click()
    page.get_by_role("button", name="Grant the extension").dblclick()
    expect(page.get_by_text("Granted to 2 students")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(2)

    page.goto(f"{HOME}edit/publish/")
    page.get_by_role("button", name="Check and publish").click()
    expect(page.get_by_text("A mark or total falls for 10")).to_be_visible()
    assert not findings(page)
    other = page.context.new_page()
    other.goto(page.url)
    page.get_by_label("Reason").fill("The syllabus says half.")
    page.get_by_role("button", name="Publish").dblclick()
    expect(page.get_by_role("heading", name="Published")).to_be_visible()
    other.get_by_role("button", name="Publish").click()
    expect(other.get_by_role("heading", name="Published")).to_be_visible()

    page.get_by_role("link", name="See what it moved").click()
    expect(page.get_by_text("6 → 4")).to_have_count(10)
    expect(page.get_by_text("6 → 8")).to_have_count(2)
