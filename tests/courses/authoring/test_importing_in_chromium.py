"""Importing a bank, as an instructor does."""

from playwright.sync_api import expect

from tests.browsing import findings


def test_an_instructor_imports_a_bank_and_opens_one_of_its_questions(site, visit, tmp_path):
    (tmp_path / "course.yaml").write_text("slug: banks\ntitle: Banks\n")
    site.run("load", tmp_path)
    site.enrol("banks", "bank-instructor", role="instructor")
    page = visit(site, "bank-instructor")
    page.goto("/courses/banks/edit/import/")
    bank = {
        "name": "week.gift",
        "mimeType": "text/plain",
        "buffer": b"::Purity::Gini? {#0}\n\n::Broken::Q {#ten}",
    }
    page.get_by_label("Question bank").set_input_files(bank)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("“ten” is not a number")).to_be_visible()
    assert findings(page) == []
    page.get_by_role("link", name="Purity").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Purity")
