"""A form acts once, on the state that its page showed, and only on what its button says. Back is true."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings
from tests.courses.competitions.example_competition import CUP, WITHIN_REACH, answers, files
from tests.courses.example import TREE
from tests.courses.web.slow_network import (
    BOTH_KINDS_OF_BACK,
    browser,  # noqa: F401
    click_twice,
    follow_a_link_and_go_back,
    slowly,
)

pytestmark = pytest.mark.thorough

HOMEWORK = "/courses/example/assignments/"
TEAM, EDITOR = "/courses/clicking/assignments/cup/team/", "/courses/clicking/edit/"


@pytest.fixture(scope="module")
def tokens(site, tmp_path_factory):
    course = files(criterion=WITHIN_REACH, slug="clicking", public="true")
    site.run("load", write_course(tmp_path_factory.mktemp("clicking"), course))
    students = [f"clicking-{number}" for number in range(9)]
    site.enrol("clicking", "clicking-author", role="instructor")
    site.enrol("clicking", *students)
    return dict(zip(students, site.enrol("example", *students), strict=True))


@pytest.fixture
def student(site, tokens, visit):
    """Sign in a student who has done nothing yet. Returns their page, with their API client as `api`."""

    def student():
        name, token = tokens.popitem()
        page = visit(site, name)
        page.username, page.api = name, site.client(token)
        return page

    return student


@BOTH_KINDS_OF_BACK
def test_back_shows_the_answer_and_the_attempts_that_are_left(student):
    page = student()
    slowly(page, f"{HOMEWORK}trees/exercises/gini-by-hand/")
    page.get_by_role("textbox").fill("0.9")
    page.get_by_role("button", name="Submit answer").click()
    expect(page.get_by_text("2 attempts left")).to_be_visible()
    # Spent where this page cannot see it, so that a copy from memory is as false as one from the cache.
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("textbox").fill("0.8")
    other.get_by_role("button", name="Submit answer").click()
    expect(other.get_by_text("1 attempt left")).to_be_visible()
    other.close()
    follow_a_link_and_go_back(page)
    expect(page.get_by_text("1 attempt left")).to_be_visible()
    expect(page.get_by_text("Not correct.")).to_be_visible()


@pytest.mark.parametrize("browser", ["memory"], indirect=True)
def test_a_page_brought_back_from_memory_is_fetched_again_and_keeps_its_text(site, tokens, visit):
    page = visit(site, "clicking-author")
    page.add_init_script(
        "addEventListener('pageshow', e => { if (e.persisted) sessionStorage.back = 'yes' })"
    )
    slowly(page, "/courses/clicking/people/add/")
    page.locator("[name=username]").fill("half-typed")
    page.evaluate("document.querySelector('h1').textContent = 'Out of date'")
    follow_a_link_and_go_back(page)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Add")
    expect(page.locator("[name=username]")).to_have_value("half-typed")
    assert page.evaluate("sessionStorage.back") == "yes"


def test_freezing_is_refused_if_another_tab_has_changed_the_final(student):
    page = student()
    for depth in (1, 3):
        page.api.graded("example/own-pace/irises", TREE.format(depth=depth))
    slowly(page, f"{HOMEWORK}own-pace/exercises/irises/")
    page.get_by_text("Open the holdout…").click()
    expect(page.get_by_text("It freezes No. 2")).to_be_visible()
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Make final").click()
    expect(other.get_by_text("Final: your pick")).to_be_visible()
    page.get_by_role("button", name="Freeze").click()
    expect(page.get_by_text("nothing was frozen")).to_be_visible()
    other.reload()
    expect(other.get_by_text("The holdout is locked")).to_be_visible()


def test_replacing_an_invitation_publishes_no_name_and_undoes_no_rename(site, student):
    first, mate = student(), student()
    first.api.graded(f"clicking/{CUP}", answers(0.8).to_csv(index=False), "entry.csv")
    slowly(first, TEAM)
    first.get_by_role("button", name="Show my name").click()
    expect(first.get_by_role("button", name="Hide my name")).to_be_visible()
    mate.goto(first.get_by_label("Your invitation").input_value())
    mate.get_by_role("button", name="Join this team").click()
    mate.get_by_label("Name on the board").fill("Owls")
    mate.get_by_role("button", name="Save").click()
    expect(mate.get_by_role("heading", name="Owls")).to_be_visible()
    first.get_by_role("button", name="Replace the invitation").click()
    expect(first.get_by_text("Send the invitation")).to_be_visible()
    [row] = site.client().get("/api/courses/clicking/assignments/cup/open-leaderboard")[1]["entries"]
    assert (row["name"], row["members"]) == ("Owls", [first.username])
    assert findings(first) == []


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_a_double_click_adds_one_lesson_and_one_homework_and_publishes_once(site, tokens, visit, scripts):
    page, title = visit(site, "clicking-author"), f"Twice {scripts}"
    if not scripts:
        # Only the server is left to stop the second click.
        page.add_init_script("addEventListener('submit', event => event.stopImmediatePropagation(), true)")
    slowly(page, EDITOR)
    page.get_by_label("Title of a new lesson").fill(title)
    click_twice(page, page.get_by_role("button", name="Add lesson"))
    expect(page).to_have_url(re.compile("/lessons/"))
    page.goto(f"{EDITOR}new/homework/")
    page.locator('[name="f.title"]').fill(title)
    page.locator('[name="f.exercises.0"]').fill("sum")
    click_twice(page, page.get_by_role("button", name="Save", exact=True))
    expect(page).to_have_url(re.compile("/assignments/"))
    page.goto(EDITOR)
    for part in ("#lessons", "#assignments"):
        expect(page.locator(part).get_by_role("link", name=title)).to_have_count(1)
    page.get_by_role("link", name="Review and publish").click()
    click_twice(page, page.get_by_role("button", name="Check and publish"))
    expect(page.get_by_role("link", name="Open the course")).to_be_visible()


def test_a_reload_makes_no_second_token_and_each_is_revoked_alone(site, student):
    page = student()
    slowly(page, "/account/")
    page.get_by_role("button", name="Make a token").click()
    token = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_count(0)
    # The student was given two on being enrolled.
    expect(page.get_by_role("button", name="Revoke")).to_have_count(3)
    assert findings(page) == []
    page.get_by_role("button", name="Revoke").last.click()
    expect(page.get_by_text("no longer works")).to_be_visible()
    statuses = [api.get("/api/submissions/0")[0] for api in (site.client(token), page.api)]
    assert statuses == [401, 404]


def test_practice_shows_the_current_question_and_progress_after_a_reload(student):
    page = student()
    slowly(page, "/courses/example/practice/")
    page.get_by_role("button", name="Practise").first.click()
    for _ in range(3):
        page.get_by_role("textbox").fill("7")
        page.get_by_role("button", name="Check").click()
        page.get_by_role("button", name="Show solution").click()
        page.get_by_role("button", name="Try another like this").click()
        expect(page.get_by_role("textbox")).to_be_enabled()
    expect(page.locator(".crumbs")).to_contain_text("0 of 3 right")
    page.get_by_role("textbox").fill("7")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".crumbs")).to_contain_text("0 of 4 right")
    current = page.locator(".question form").get_attribute("action")
    page.reload()
    expect(page.locator(".question form")).to_have_attribute("action", current)
