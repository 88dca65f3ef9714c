import re

from playwright.sync_api import expect

from tests.browsing import findings
from tests.sites import PASSWORD


def choose_password(page, link):
    page.goto(link)
    for label in ("New password", "again"):
        page.get_by_label(label).fill(PASSWORD)
    page.keyboard.press("Enter")


def test_an_administrator_goes_from_a_roster_to_a_student_who_signs_in(site, visit):
    page = visit(site)
    assert "/setup/" in site.log.read_text()
    choose_password(page, re.search(r"/start/\S+", site.run("admin", "head").stdout)[0])
    page.get_by_role("link", name="Administer the site").click()
    page.get_by_role("main").get_by_role("link", name="head", exact=True).click()
    page.get_by_role("combobox", name="Course").select_option("example")
    page.get_by_role("button", name="Make instructor").click()
    expect(page.get_by_role("status")).to_contain_text("now an instructor")

    page.goto("/courses/example/people/import/")
    sheet = b"username,name\non-paper,Test Paper\nhead,Test Head\n"
    page.get_by_label("Roster").set_input_files(
        {"name": "class.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Is head").check()
    assert findings(page) == []
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("1 added, 1 updated")

    page.get_by_role("button", name="Links to print").click()
    choose_password(
        page, page.get_by_role("listitem").filter(has_text="on-paper").locator("code").inner_text()
    )
    expect(page.get_by_role("link", name="Example course")).to_be_visible()
    expect(page.get_by_role("banner")).to_contain_text("Test Paper")
