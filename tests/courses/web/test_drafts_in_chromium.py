"""Typed work survives Back, a second tab, an ended sign-in and a lost network."""

import re
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings
from tests.courses.example import GINI
from tests.courses.web.slow_network import (
    BOTH_KINDS_OF_BACK,
    browser,  # noqa: F401
    follow_a_link_and_go_back,
    slowly,
)
from tests.sites import PASSWORD, eventually

pytestmark = pytest.mark.thorough

CODE = "/courses/example/assignments/trees/exercises/gini-function/"
EXAM, ESSAY = "/courses/typing/assignments/exam/", "/courses/typing/assignments/homework/exercises/why/"
LESSON, EXERCISE = "/courses/typing/edit/lessons/first/", "/courses/typing/edit/exercises/tree/"
FILES = {
    "course.yaml": """slug: typing
title: Typing
lessons: [first]
assignments:
  - {slug: exam, kind: exam, title: Exam, minutes: 20, shuffle: false, exercises: [q1, q2, q3]}
  - {slug: homework, title: Homework, exercises: [why, tree]}
""",
    "lessons/first.md": "# First\n\nWords.\n",
    "exercises/why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.",
    "exercises/tree/exercise.yaml": "kind: choice\ntitle: A tree\nprompt: Which is a tree?\n"
    "options: [{text: Line}, {text: Oak, correct: true}]",
    **{
        f"exercises/q{n}/exercise.yaml": f"kind: number\ntitle: Sum {n}\nprompt: Add {n} to 0.\nanswer: {n}"
        for n in (1, 2, 3)
    },
}


@pytest.fixture(scope="module")
def names(site, tmp_path_factory):
    """Unused accounts: students of the example course, and students and instructors of a small one."""
    site.run("load", write_course(tmp_path_factory.mktemp("typing"), FILES))
    found = {kind: [f"typing-{kind}-{n}" for n in range(6)] for kind in ("coder", "student", "instructor")}
    site.enrol("example", *found["coder"])
    for role in ("student", "instructor"):
        site.enrol("typing", *found[role], role=role)
    return found


@pytest.fixture
def new(site, names, visit):
    return lambda kind: visit(site, names[kind].pop())


def paste(page, code):
    page.locator(".cm-content").press("Control+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(code)


def start_exam(page):
    page.goto(EXAM)
    page.get_by_role("button", name="Start the exam").click()
    expect(page.get_by_role("timer")).to_contain_text("left")
    return slowly(page, EXAM)


def end_running_sittings(site):
    """Return once they ended ten seconds ago."""
    with closing(sqlite3.connect(site.data / "foldwise.sqlite3", timeout=30)) as database, database:
        now = datetime.now(UTC).replace(tzinfo=None).isoformat(" ")
        database.execute(
            "UPDATE courses_sitting SET ends_at = ? WHERE handed_in_at IS NULL AND assignment_id IN "
            "(SELECT id FROM courses_assignment WHERE course_id = "
            "(SELECT id FROM courses_course WHERE slug = 'typing'))",
            [now],
        )
    time.sleep(10)


def test_answers_typed_offline_and_sent_after_the_end_are_kept_for_staff_to_accept(site, new):
    page = new("student")
    network = start_exam(page)
    network.disconnect()
    for number in "123":
        page.fill(f"#question-{number} input[type=text]", number)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 21 * 60000 }")
    expect(page.get_by_text("some of your answers have not reached us")).to_be_visible()
    end_running_sittings(site)
    network.connect()
    late = page.get_by_role("region", name="Answers that arrived after the end")
    expect(late.get_by_role("listitem")).to_contain_text(["Question 1", "Question 2", "Question 3"])
    expect(page.get_by_text("0 / 3")).to_be_visible()
    assert findings(page) == []

    staff = new("instructor")
    staff.goto(EXAM)
    staff.get_by_role("link", name="1 student had answers arrive after the end").click()
    expect(staff.get_by_text("+3 points")).to_be_visible()
    staff.get_by_text("Sum 1:").click()
    assert findings(staff) == []
    staff.get_by_role("button", name="Accept").click()
    expect(staff.get_by_text("No late answer is waiting")).to_be_visible()
    page.reload()
    expect(page.get_by_text("3 / 3")).to_be_visible()


def test_handing_in_offline_says_so_and_can_be_tried_again(new):
    page = new("student")
    network = start_exam(page)
    page.fill("#question-1 input[type=text]", "1")
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    page.get_by_text("Hand in…").click()
    network.disconnect()
    page.get_by_role("button", name="Hand in the exam").click()
    expect(page.locator("#toast")).to_contain_text("Check your connection")
    network.connect()
    page.get_by_role("button", name="Hand in the exam").click()
    expect(page.get_by_text("1 / 3")).to_be_visible()


@BOTH_KINDS_OF_BACK
def test_code_pasted_after_back_is_not_replaced_by_the_old(new):
    page = new("coder")
    slowly(page, CODE)
    # A page that is older than the draft, as it is once a student has thought for a while.
    page.wait_for_timeout(3000)
    paste(page, "# old")
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    follow_a_link_and_go_back(page)
    expect(page.locator("main:not([inert]) .cm-content")).to_be_visible()
    with page.expect_response(lambda response: "# new" in (response.request.post_data or "")):
        paste(page, "# new")
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    expect(page.locator(".cm-content")).to_have_text("# new")
    page.reload()
    expect(page.locator(".cm-content")).to_have_text("# new")


def test_an_essay_changed_in_two_places_keeps_both_until_one_is_chosen(site, names, visit):
    name = names["student"].pop()
    laptop, phone = visit(site, name), visit(site, name)
    network = slowly(laptop, ESSAY)
    phone.goto(ESSAY)
    network.disconnect()
    laptop.get_by_role("textbox").fill("On the laptop")
    with phone.expect_response("**/drafts/"):
        phone.get_by_role("textbox").fill("On the phone")
    network.connect()
    expect(laptop.locator("[data-saved]")).to_contain_text("choose which version")
    laptop.reload()
    expect(laptop.get_by_role("textbox")).to_have_value("On the laptop")
    for text in ("On the phone", "On the laptop"):
        laptop.get_by_role("button", name="Show the other version").click()
        expect(laptop.get_by_role("textbox")).to_have_value(text)
    assert findings(laptop) == []
    laptop.get_by_role("button", name="Keep this version").click()
    expect(laptop.locator("[data-saved]")).to_have_text("Draft saved")
    phone.reload()
    expect(phone.get_by_role("textbox")).to_have_value("On the laptop")


def test_a_lesson_survives_saving_after_the_sign_in_has_ended(site, names, visit):
    name = names["instructor"].pop()
    page = visit(site, name)
    slowly(page, LESSON)
    page.context.clear_cookies(name="sessionid")
    text = "# First\n\nAn hour of writing."
    page.get_by_label("The lesson, in Markdown").fill(text)
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_timeout(1500)
    page.goto(LESSON)
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("The lesson, in Markdown")).to_have_value(text)
    expect(page.locator("#as-typed")).to_contain_text("An hour of writing")
    assert findings(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved in the draft")).to_be_visible()
    expect(page.get_by_label("The lesson, in Markdown")).to_have_value(text)
    expect(page.get_by_role("button", name="Discard them")).to_have_count(0)


@BOTH_KINDS_OF_BACK
def test_an_exercise_with_a_new_row_survives_saving_offline_and_back(new):
    page = new("instructor")
    network, added = slowly(page, EXERCISE), page.locator('[name="f.options.2.text"]')
    page.get_by_role("button", name="Add option").click()
    expect(added).to_be_focused()
    network.disconnect()
    added.fill("Elm")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#toast")).to_contain_text(re.compile("Not saved|not sent"))
    expect(added).to_have_value("Elm")
    network.connect()
    follow_a_link_and_go_back(page)
    expect(page.get_by_role("button", name="Discard them")).to_be_visible()
    expect(added).to_have_value("Elm")
    page.get_by_role("button", name="Discard them").click()
    expect(page.get_by_role("button", name="Discard them")).to_have_count(0)
    expect(page.locator('[name="f.options.1.text"]')).to_have_value("Oak")
    expect(added).to_have_count(0)


def test_a_file_mended_on_disk_after_it_was_chosen_is_asked_for_again(new, tmp_path):
    page, file = new("coder"), tmp_path / "gini.py"
    slowly(page, CODE)
    file.write_text("def gini(counts): return 0")
    page.get_by_text("Upload a file instead").click()
    page.locator("#file").set_input_files(file)
    page.get_by_role("button", name="Try file").click()
    expect(page.locator("#outcome")).to_contain_text("no attempt spent")
    chosen_at = file.stat().st_mtime
    eventually(lambda: file.write_text(GINI) and file.stat().st_mtime > chosen_at + 1, pause=0.5)
    page.get_by_role("button", name="Submit file").click()
    expect(page.locator("#toast")).to_contain_text("gini.py has changed since you chose it")
    page.locator("#file").set_input_files(file)
    page.get_by_role("button", name="Submit file").click()
    expect(page.locator("#outcome")).to_contain_text("Submitted")


def test_a_slow_upload_shows_its_progress_and_asks_before_the_page_is_left(new):
    page, asked = new("coder"), []
    page.goto(CODE)
    page.get_by_text("Upload a file instead").click()
    source = (GINI + "# padding\n" * 20_000).encode()
    page.locator("#file").set_input_files({"name": "gini.py", "mimeType": "text/plain", "buffer": source})
    link = page.context.new_cdp_session(page)
    speeds = {"offline": False, "latency": 0, "downloadThroughput": -1}
    link.send("Network.emulateNetworkConditions", speeds | {"uploadThroughput": 30_000})
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("button", name="Submit file").click()
    expect(page.get_by_text(re.compile(r"Sending: \d\d?%"))).to_be_visible()
    page.evaluate("location.assign('/')")
    expect(page.locator("#outcome")).to_contain_text("Submitted", timeout=60_000)
    expect(page.get_by_role("progressbar", name="Upload")).to_have_count(0)
    page.goto("/")
    assert asked == ["beforeunload"]
