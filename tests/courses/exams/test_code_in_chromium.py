import pytest
from playwright.sync_api import expect

from tests.browsing import findings
from tests.courses.example import FILES
from tests.courses.exams.test_exam_in_chromium import tab_to
from tests.sites import eventually

EXAM = "/courses/coding/assignments/exam/"
# The first is right for two classes only, which is three of the four cases.
FIRST = "return 2 * counts[0] * counts[1] / sum(counts) ** 2"
SECOND = "return 1 - sum(count**2 for count in counts) / sum(counts) ** 2"
END_THE_TIME = """from django.utils import timezone
from courses.models import Sitting
Sitting.objects.filter(member__user__username="coder").update(ends_at=timezone.now())"""
IS_HANDED_IN = """from courses.models import Sitting
print(Sitting.objects.get(member__user__username="coder").handed_in_at or "", end="")"""


@pytest.fixture(scope="module")
def coding(site):
    exam = "slug: exam, kind: exam, title: Exam, minutes: 20, shuffle: false, networks: [127.0.0.1]"
    files = {path: text for path, text in FILES.items() if "/gini-function/" in path or "/irises/" in path}
    files["course.yaml"] = (
        f"slug: coding\ntitle: Coding\nassignments: [{{{exam}, exercises: [gini-function, irises]}}]"
    )
    for path, text in files.items():
        (file := site.folder / "coding" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    site.run("load", site.folder / "coding")
    site.enrol("coding", "coder", "wanderer")
    site.enrol("coding", "invigilator", role="instructor")
    return site


def press(page, target):
    tab_to(page, target)
    page.keyboard.press("Enter")


def write(page, body):
    page.keyboard.press("Control+a")
    page.keyboard.type(f"def gini(counts):\n{body}")


def start(page):
    page.goto(EXAM)
    press(page, page.get_by_role("button", name="Start the exam"))
    expect(page.locator(".cm-content")).to_have_count(2)
    tab_to(page, page.locator(".cm-content").first)


def test_by_keyboard_alone_a_student_codes_loses_the_network_and_runs_out_of_time(coding, visit):
    page = visit(coding, "coder")
    start(page)
    expect(page.locator(".step.done")).to_have_count(0)
    write(page, FIRST)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1 of 1 visible case passed")).to_be_visible()
    expect(page.locator("[data-saved]")).to_have_text("Saved")
    expect(page.locator(".step.done")).to_have_text(["1"])
    assert findings(page) == []

    page.reload()
    expect(page.locator(".cm-content").first).to_contain_text(FIRST)
    page.context.set_offline(True)
    tab_to(page, page.locator(".cm-content").first)
    write(page, SECOND)
    page.keyboard.press("Escape")
    press(page, page.get_by_role("button", name="Run").first)
    expect(page.get_by_text("That was not sent")).to_be_visible()
    tab_to(page, page.get_by_text("Hand in…"))
    expect(page.locator("#question-2 textarea")).to_have_value(FILES["exercises/irises/starter.py"])
    # Both clocks are moved, so that the test need not race a short exam.
    coding.script(END_THE_TIME)
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 20 * 60000; }")
    expect(page.get_by_text("Time is up, and some of your answers have not reached us")).to_be_visible()
    eventually(lambda: coding.script(IS_HANDED_IN), pause=2)
    page.context.set_offline(False)
    expect(page.get_by_text("Not accepted yet")).to_be_visible()
    expect(page.locator("#summary")).to_contain_text("6 / 13")
    assert findings(page) == []

    staff = visit(coding, "invigilator")
    accept = staff.get_by_role("button", name="Accept for coder")
    eventually(lambda: staff.goto(f"{EXAM}late-answers/") and accept.count(), pause=0.3)
    press(staff, staff.get_by_text("Gini as a function"))
    expect(staff.get_by_text("+2 points")).to_be_visible()
    assert findings(staff) == []
    press(staff, accept)
    expect(staff.get_by_text("Accepted the late answers of 1 student")).to_be_visible()
    page.reload()
    expect(page.locator("#summary")).to_contain_text("8 / 13")


def test_code_typed_outside_the_room_is_saved_once_the_student_is_exempt(coding, visit):
    page = visit(coding, "wanderer")
    start(page)
    page.context.set_extra_http_headers({"X-Forwarded-For": "198.51.100.5"})
    write(page, SECOND)
    page.keyboard.press("Tab")
    expect(page.locator("#question-1 textarea")).to_have_value(f"def gini(counts):\n        {SECOND}")
    expect(page.locator("[data-saved]")).to_have_text("Not saved. It is kept on this device.")
    page.reload()
    expect(page.locator("main")).to_contain_text("your address, 198.51.100.5, is not in it")

    staff = visit(coding, "invigilator")
    staff.goto(EXAM)
    staff.get_by_role("link", name="Only from 127.0.0.1").click()
    staff.get_by_label("Students", exact=False).first.fill("wanderer")
    staff.get_by_role("button", name="Exempt").click()
    expect(staff.get_by_role("button", name="Withdraw")).to_be_visible()
    page.reload()
    expect(page.locator(".cm-content").first).to_contain_text(SECOND)
    expect(page.locator("[data-saved]")).to_have_text("Saved")
