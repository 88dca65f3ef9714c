from playwright.sync_api import expect

from tests.browsing import serious_findings


def test_the_live_view_follows_an_exam_by_itself_and_leads_to_the_paper(site, visit):
    site.enrol("example", "watched")
    site.enrol("example", "watcher", role="assistant")
    staff, sitter = visit(site, "watcher"), visit(site, "watched")
    staff.clock.install()
    staff.goto("/courses/example/insight/assignments/midterm/?name=watched")
    row = staff.get_by_role("row").filter(has_text="watched")
    expect(row).to_contain_text("Not started")
    sitter.goto("/courses/example/assignments/midterm/")
    sitter.get_by_label("Access code").fill("oak")
    sitter.keyboard.press("Enter")
    sitter.wait_for_selector(".clock")
    staff.clock.run_for(5000)
    expect(row).to_contain_text("At work")
    assert not serious_findings(staff)
    row.get_by_role("link").click()
    expect(staff.get_by_label("Answer").first).to_be_disabled()
