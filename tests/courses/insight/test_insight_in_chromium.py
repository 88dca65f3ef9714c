from playwright.sync_api import expect

from tests.sites import eventually


def test_the_live_view_follows_an_exam_by_itself_and_leads_to_the_paper(site, visit):
    site.enrol("example", "watched")
    site.enrol("example", "watcher", role="assistant")
    staff, sitter = visit(site, "watcher"), visit(site, "watched")
    staff.clock.install()
    staff.goto("/courses/example/insight/assignments/midterm/?name=watched")
    row = staff.get_by_role("row").filter(has_text="watched")
    expect(row).to_contain_text("Not started")

    def has_started():
        """It is refused while the worker is still making this student's variants."""
        sitter.goto("/courses/example/assignments/midterm/")
        sitter.get_by_label("Access code").fill("oak")
        with sitter.expect_navigation():
            sitter.keyboard.press("Enter")
        return sitter.get_by_role("timer").count()

    eventually(has_started, pause=0.3)
    staff.clock.run_for(5000)
    expect(row).to_contain_text("At work")
    row.get_by_role("link").click()
    expect(staff.get_by_label("Answer").first).to_be_disabled()
