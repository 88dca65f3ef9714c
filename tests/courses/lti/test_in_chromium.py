"""A course's life in an LMS that is not ours, on another site, with third-party cookies blocked."""

import pytest

from tests.browsing import chromium, findings
from tests.courses.example import GINI
from tests.courses.lti.independent import IndependentLms
from tests.courses.lti.platforms import INSTRUCTOR, LEARNER
from tests.sites import PASSWORD, eventually

PEOPLE = {
    "t": {"name": "Test Teacher", "email": "teacher@lms.example", "roles": INSTRUCTOR},
    **{f"s{n}": {"name": f"Student {n}", "email": f"s{n}@lms.example", "roles": LEARNER} for n in range(4)},
}


@pytest.fixture(scope="module")
def browser(installed):
    with chromium(installed("chromium"), "--test-third-party-cookie-phaseout") as browser:
        yield browser


def framed(page, lms, subject, what):
    """Return the LMS's frame. Use keys in it: a click on another site's frame is lost until that is drawn."""
    page.goto(f"{lms.url}/course?as={subject}&open={what}")
    return page.frame_locator("iframe")


def opened(page, lms, subject, what):
    frame = framed(page, lms, subject, what)
    with page.expect_popup() as window:
        frame.get_by_role("button", name="Open Foldwise").press("Enter")
    return window.value


def test_registering_linking_picking_launching_and_marks(example_site, visit):
    from playwright.sync_api import expect

    site = example_site()
    site.enrol("example", "teacher", role="instructor")
    site.script("from courses.models import User; User.objects.update(is_superuser=True)")
    with site.serving("--workers", 1), IndependentLms(site.url, PEOPLE) as lms:
        administrator = visit(site, "teacher")
        administrator.goto("/site/")
        administrator.get_by_role("link", name="LMS").click()
        administrator.get_by_role("button", name="Make an address").click()
        administrator.get_by_text("Enter the LMS's details").click()
        for name, value in (lms.details | {"deployment_ids": "deployment-1"}).items():
            administrator.locator(f"[name={name}]").fill(value)
        administrator.get_by_role("button", name="Register").click()
        expect(administrator.get_by_text("Test LMS is registered")).to_be_visible()
        assert not findings(administrator)

        teacher = visit(site)
        picker = framed(teacher, lms, "t", "picker")
        expect(picker.get_by_role("heading", name="Link this course first")).to_be_visible()
        keep_cookie = "() => { document.cookie = 'a=1; SameSite=None; Secure'; return document.cookie; }"
        assert teacher.frames[1].evaluate(keep_cookie) == "", "third-party cookies are not blocked"
        picker.get_by_role("button", name="Add a link to Foldwise").press("Enter")
        expect(picker.get_by_text("Added 1")).to_be_visible()

        window = opened(teacher, lms, "t", 0)
        window.get_by_role("link", name="Sign in").click()
        window.locator("[name=login]").fill("teacher")
        window.locator("[name=password]").fill(PASSWORD)
        window.keyboard.press("Enter")
        window.get_by_label("Example course").check()
        assert not findings(window)
        window.get_by_role("button", name="Link the courses").dblclick()
        expect(window.get_by_text("is now linked to ML 101")).to_be_visible()

        picker = framed(teacher, lms, "t", "picker")
        picker.get_by_label("Trees").first.press("Space")
        picker.locator("[value='lesson:mixing']").press("Space")
        picker.get_by_role("button", name="Add to ML 101").evaluate("e => { e.click(); e.click(); }")
        expect(picker.get_by_text("Added 2")).to_be_visible()
        assert len(lms.items) == 3

        def roster_is_in():
            return "Student 3" in administrator.request.get("/courses/example/people/").text()

        eventually(roster_is_in, pause=0.3)
        student = opened(visit(site), lms, "s3", 1)
        student.wait_for_url(f"{site.url}/courses/example/assignments/trees/")
        expect(student.get_by_role("link", name="Student 3")).to_be_visible()
        token = site.script(
            "from courses.models import User; from courses.people.tokens import new_token\n"
            "print(new_token(User.objects.get(name='Student 3')))"
        )
        assert site.client(token.strip()).graded("example/trees/gini-function", GINI)["score"] == 8

        def has_arrived():
            window.get_by_role("button", name="Send now").click()
            return lms.scores

        eventually(has_arrived, pause=0.5)
        assert {key: score["scoreGiven"] for key, score in lms.scores.items()} == {("Trees", "s3"): 8}
        assert lms.scores["Trees", "s3"]["scoreMaximum"] == lms.items[1]["lineItem"]["scoreMaximum"]
        expect(window.locator("#sent").get_by_text("Arrived")).to_be_visible()
        assert not findings(window)
