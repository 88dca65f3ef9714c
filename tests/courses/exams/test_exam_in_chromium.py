import re

import pytest
from playwright.sync_api import expect

from tests.browsing import findings
from tests.sites import eventually

EXAM = "/courses/quiz/assignments/exam/"
QUESTIONS = {
    "number": "prompt: What is a half?\nanswer: 0.5",
    "choice": "prompt: Which is a tree?\nshuffle: false\noptions: [{text: Line}, {text: Oak, correct: true}]",
    "choices": "prompt: Trees?\nshuffle: false\noptions: [{text: Elm, correct: true}, {text: Line}]",
    "text": "prompt: Name the impurity.\nanswers: [Gini]",
    "blanks": "text: Two and two make [[sum]].\nblanks: {sum: {kind: number, answer: 4}}",
    "matching": "prompt: Match.\npairs: [{left: Ill, right: Positive}, {left: Well, right: Negative}]",
    "ordering": "prompt: Order.\nitems: [Split, Train]",
    "grid": "prompt: Fill.\nrows: [Ill]\ncolumns: [Positive, Negative]\ncells: [[7, 3]]",
    "click": "generator: generator.py",
    "parts": "prompt: Both.\nparts: [{kind: number, answer: 1}, {kind: number, answer: 2}]",
}
MATCHES = {"Ill": "Positive", "Well": "Negative"}
CLICK = """from grader import plots
from grader.questions import Click, Region

def generate(rng):
    axes = Region(x=(0, 10), y=(0, 10))
    plot = plots.plot(lambda ax: ax.plot([7], [7], "o"), alt="One point", axes=axes)
    target = Region(x=(6, 8), y=(6, 8))
    return Click(prompt="Mark the point.", plot=plot, axes=axes, frame=plots.FRAME, targets=[target])
"""


@pytest.fixture(scope="module")
def quiz(site):
    folder = site.folder / "quiz"
    for kind, body in QUESTIONS.items():
        (folder / "exercises" / kind).mkdir(parents=True)
        (folder / "exercises" / kind / "exercise.yaml").write_text(f"kind: {kind}\ntitle: A {kind}\n{body}")
    (folder / "exercises/click/generator.py").write_text(CLICK)
    exam = f"slug: exam, kind: exam, title: Exam, minutes: 20, shuffle: false, exercises: {list(QUESTIONS)}"
    (folder / "course.yaml").write_text(f"slug: quiz\ntitle: Quiz\nassignments: [{{{exam}}}]")
    site.run("load", folder)
    site.enrol("quiz", "keyboard", "commuter", "hasty")
    return site


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reached {target}")


def start(page):
    def started():
        page.goto(EXAM)
        tab_to(page, page.get_by_role("button", name="Start the exam"))
        with page.expect_navigation():
            page.keyboard.press("Enter")
        return page.get_by_role("timer").count()

    eventually(started, pause=0.3)


def test_a_whole_exam_of_every_kind_by_keyboard_alone(quiz, visit):
    page = visit(quiz, "keyboard")
    start(page)
    assert findings(page) == []
    card = {kind: page.locator(f"#question-{number}") for number, kind in enumerate(QUESTIONS, 1)}

    def type_into(fields, *texts):
        for index, text in enumerate(texts):
            tab_to(page, fields.nth(index))
            page.keyboard.type(text)

    type_into(card["number"].get_by_role("textbox"), "1/2")
    tab_to(page, card["choice"].get_by_role("radio").first)
    page.keyboard.press("ArrowDown")
    type_into(card["choices"].get_by_role("checkbox"), " ")
    type_into(card["text"].get_by_role("textbox"), "gini")
    type_into(card["blanks"].get_by_role("textbox"), "4")
    for left, right in sorted(MATCHES.items(), key=lambda pair: card["matching"].inner_text().index(pair[0])):
        type_into(card["matching"].get_by_label(left), right)
    tab_to(page, card["ordering"].get_by_role("button", name=re.compile("down", re.I)).first)
    page.keyboard.press("Enter")
    type_into(card["grid"].get_by_role("textbox"), "7", "3")
    type_into(card["click"].get_by_role("textbox"), "7", "7")
    type_into(card["parts"].get_by_role("textbox"), "1", "2")

    tab_to(page, page.get_by_text("Hand in…"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("You have answered every question")).to_be_visible()
    tab_to(page, page.get_by_role("button", name="Hand in the exam"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("10 / 10")).to_be_visible()
    assert findings(page) == []


def test_answers_survive_a_dropped_connection_a_reload_and_a_second_device(quiz, visit):
    laptop = visit(quiz, "commuter")
    start(laptop)
    half, name = "#question-1 input", "#question-4 input"

    laptop.route("**/drafts/", lambda route: route.abort())
    laptop.fill(half, "0.5")
    expect(laptop.get_by_text("Not saved yet")).to_be_visible()
    laptop.reload()
    expect(laptop.locator(half)).to_have_value("0.5")

    phone = visit(quiz, "commuter", viewport={"width": 375, "height": 700})
    phone.goto(EXAM)
    phone.fill(name, "Gini")
    expect(phone.locator("[data-saved]")).to_have_text("Saved")

    laptop.unroute("**/drafts/")
    expect(laptop.locator("[data-saved]")).to_have_text("Saved")
    for device in (laptop, phone):
        device.evaluate("dispatchEvent(new Event('focus'))")
        expect(device.locator(half)).to_have_value("0.5")
        expect(device.locator(name)).to_have_value("Gini")


def test_the_hand_in_tells_unreadable_partly_answered_and_unanswered_apart(quiz, visit):
    page = visit(quiz, "hasty")
    start(page)
    page.fill("#question-1 input", "half or so")
    for number in (2, 3):
        page.locator(f"#question-{number} input").first.check()
    page.fill("#question-4 input", " ")
    page.locator("#question-6 select").first.select_option("1")
    for number in (8, 10):
        page.locator(f"#question-{number} input").first.fill("1")
    lines = [
        "Cannot be read: question 1.",
        "Partly answered: questions 6, 8 and 10.",
        "Not answered: questions 4, 5, 7 and 9.",
    ]
    for _ in ("as typed", "after a reload"):
        page.get_by_text("Hand in…").click()
        expect(page.locator("[data-unfinished] p")).to_have_text(lines)
        expect(page.locator(".step.done")).to_have_text(["2", "3"])
        expect(page.locator(".step.unreadable")).to_have_text(["1"])
        expect(page.locator("[data-saved]")).to_have_text("Saved")
        page.reload()
    page.fill("#question-1 input", "0.5")
    expect(page.locator(".step.done")).to_have_text(["1", "2", "3"])
    page.get_by_text("Hand in…").click()
    assert findings(page) == []
