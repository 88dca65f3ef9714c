import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings

COURSE = "slug: oral\ntitle: Oral\nassignments: [{slug: viva, kind: external, title: Viva, points: 10}]"
SHEET = "/courses/oral/assignments/viva/marks/"


@pytest.mark.thorough
def test_a_restored_draft_keeps_what_was_typed_and_shows_marks_entered_since(site, visit, tmp_path):
    site.run("load", write_course(tmp_path, {"course.yaml": COURSE}))
    site.enrol("oral", "oral-one", "oral-two")
    site.enrol("oral", "oral-examiner", role="instructor")
    page = visit(site, "oral-examiner")
    page.goto(SHEET)
    one, two = page.get_by_label("oral-one"), page.get_by_label("oral-two")
    one.fill("85%")
    page.get_by_role("button", name="Preview and save").click()
    expect(page.get_by_text("“85%” is not a mark")).to_be_visible()
    assert findings(page) == []
    with page.expect_response(lambda reply: "8.5" in (reply.request.post_data or "")):
        one.fill("8.5")

    (sheet := tmp_path / "viva.csv").write_text("username,mark\noral-two,6\n")
    site.run("marks", "oral", "viva", sheet)
    page.goto(SHEET)
    expect(one).to_have_value("8.5")
    expect(two).to_have_value("6")
    page.get_by_role("button", name="Preview and save").click()
    page.get_by_role("button", name="Save the marks").click()
    expect(page.get_by_text("The marks are saved")).to_be_visible()
    rows = [line.split(",") for line in site.run("grades", "oral").stdout.splitlines()[1:]]
    assert {row[0]: row[5] for row in rows} == {"oral-one": "8.5", "oral-two": "6.0"}
