import re

from playwright.sync_api import expect

from tests.browsing import findings
from tests.sites import PASSWORD


def choose_password(page, link):
    page.goto(link)
    for label in ("New password", "again"):
        page.get_by_label(label).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("New password")).to_have_count(0)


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


def test_columns_are_chosen_and_accounts_are_edited_and_merged(site, visit):
    page = visit(site)
    choose_password(page, re.search(r"/start/\S+", site.run("admin", "dean").stdout)[0])
    page.goto("/site/?q=dean")
    page.get_by_role("main").get_by_role("link", name="dean", exact=True).click()
    page.get_by_role("combobox", name="Course").select_option("example")
    page.get_by_role("button", name="Make instructor").click()

    def preview(sheet):
        page.goto("/courses/example/people/import/")
        page.get_by_label("Roster").set_input_files(
            {"name": "class.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
        )
        page.get_by_role("button", name="Preview").click()

    preview("Élève,Courriel,Matricule,Note\nMock Un,un@example.edu,1,a\nMock Deux,deux@example.edu,2,b\n")
    for heading, field in {
        "Élève": "Full name",
        "Courriel": "Email address",
        "Matricule": "Student ID",
    }.items():
        page.get_by_label(heading).select_option(label=field)
    assert findings(page) == []
    page.get_by_role("button", name="Preview with these columns").click()
    expect(page.get_by_text("1 column is not read: Note")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("2 added")

    preview("name,email,student id,x\nMock Un,m.un@example.edu,1,\nSample Trois,deux@example.edu,3,\n")
    expect(page.get_by_text("Account's address: un@example.edu → m.un@example.edu")).to_be_visible()
    page.get_by_label("Is someone else").check()
    assert findings(page) == []
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_role("status")).to_contain_text("1 added, 1 updated")

    page.goto("/site/?q=Mock Un")
    page.get_by_role("main").get_by_role("link", name="Mock Un").click()
    stale = page.context.new_page()
    stale.goto(page.url)
    for tab, name in (page, "Mock Uno"), (stale, "Mock Eins"):
        tab.get_by_label("Name", exact=True).fill(name)
        tab.get_by_role("button", name="Save the account").click()
        expect(
            tab.get_by_text("Mock Un → Mock Uno" if tab is page else "account has changed")
        ).to_be_visible()
    page.get_by_label("The other account").fill("deux@example.edu")
    page.get_by_role("button", name="Preview the merge").click()
    expect(page.get_by_text("lists them as two people")).to_be_visible()
    assert findings(page) == []
    page.get_by_role("button", name="Merge for good").dblclick()
    expect(page.get_by_text("Merged with the account of Mock Deux")).to_have_count(1)
