"""A class's notebooks, from the queue to a disputed mark, with no mouse."""

import csv
import io
from itertools import cycle

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import write_course
from tests.browsing import findings
from tests.courses.answers.uploads import picture, shown, with_answer
from tests.courses.notebooks import example_notebook

pytestmark = pytest.mark.thorough
RUBRIC = "rubric: [{text: Names the busy day}, {text: No day named, points: -2}]"
COURSE = {
    "course.yaml": """slug: rides
title: Rides
assignments:
  - {slug: hw, title: Homework, exercises: [bikes]}
  - {slug: prose, title: Prose, exercises: [why]}""",
    "exercises/why/exercise.yaml": "kind: essay\ntitle: Why?\nprompt: Say why.",
}
RIGHT, VAGUE, WRONG = "Wednesday does it", "Some day does it", "The median is wrong"
# The last three write the same words.
ANSWERS = {
    f"rider-{number}": rf"{words} ({min(number, 27)}), by $\bar x$."
    for number, words in enumerate([*[RIGHT, VAGUE, WRONG] * 9, *[VAGUE] * 3])
}
OUTPUTS = [
    shown(text_html="<table><tr><th>day</th></tr><tr><td>wed</td></tr></table><script>ran = 1</script>"),
    shown(image_png=picture(size=(400, 200))),
    shown(image_svg='<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran = 1"/>'),
]


def tab_to(page, words):
    """Press Tab until the focus is on something that says, or is labelled with, these words."""
    says = "(words) => [document.activeElement, ...(document.activeElement.labels ?? [])]"
    says += ".some((each) => each.matches('a, button, summary, label') && each.textContent.includes(words))"
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate(says, words):
            return
    raise AssertionError(f"Tab does not reach “{words}” on {page.url}")


def follow(page, *links):
    for words in links:
        tab_to(page, words)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def save(page, key="Enter"):
    main = page.query_selector("main")
    page.keyboard.press(key)
    page.wait_for_function("(main) => !main.isConnected", arg=main)


def mark_one(page):
    """Mark the answer by what it says, adding the item for a wrong one if the rubric still lacks it."""
    said = page.get_by_role("region", name="The answer").inner_text()
    if WRONG in said and not page.get_by_label("Misreads the median").count():
        page.keyboard.type("aMisreads the median")
        page.keyboard.press("Tab")
        page.keyboard.type("-4")
        save(page)
        expect(page.locator("#total")).to_have_text("1")
    else:
        page.keyboard.press("3" if WRONG in said else "2" if VAGUE in said else "f" if "(6)" in said else "1")
    if "(27)" in said:
        page.keyboard.press("l")
        save(page)
        expect(page.locator("main")).to_contain_text("This affects 3 people")
        follow(page, "Give this mark to the like answers")
    else:
        save(page)


@pytest.fixture(scope="module")
def handed_in(site, tmp_path_factory):
    site.run("load", write_course(tmp_path_factory.mktemp("rides"), example_notebook.files(RUBRIC) | COURSE))
    site.enrol("rides", "rides-instructor", role="instructor")
    site.enrol("rides", "rides-assistant-1", "rides-assistant-2", role="assistant")
    clients, sent = [site.client(token) for token in site.enrol("rides", *ANSWERS)], []
    for client, why in zip(clients, ANSWERS.values(), strict=True):
        notebook = with_answer(example_notebook.source(), why, outputs=OUTPUTS)
        sent.append(client.send("rides/hw/bikes", notebook, "bikes.ipynb")[1]["id"])
    assert all(client.result(key, 0.2)["score"] == 5 for client, key in zip(clients, sent, strict=True))


def marks(site):
    rows = csv.DictReader(io.StringIO(site.run("grades", "rides").stdout.lstrip("\ufeff")))
    return {next(iter(row.values())): float(row["Homework (out of 10)"]) for row in rows}


def test_two_assistants_mark_thirty_notebooks_and_a_student_disputes_one(site, visit, handed_in):
    instructor = visit(site, "rides-instructor")
    follow(instructor, "Rides", "Gradebook", "Hand marking", "Share out and release", "Share out")
    assert findings(instructor) == []
    first, second = markers = [visit(site, f"rides-assistant-{number}") for number in (1, 2)]
    for page in markers:
        follow(page, "Rides", "Gradebook", "Hand marking", "Mark 1")
    answer = first.get_by_role("region", name="The answer")
    expect(answer.locator(".katex")).to_be_visible()
    expect(answer.get_by_role("cell", name="wed")).to_be_visible()
    first.wait_for_function("() => document.querySelector('.answer img').naturalWidth === 400")
    assert first.evaluate("window.ran") is None

    # With no network, the mark stays in the form to be sent again.
    start = first.url
    first.keyboard.press("v")
    first.keyboard.type("12cSee me.")
    first.context.set_offline(True)
    first.keyboard.press("Control+Enter")
    expect(first.get_by_role("alert")).to_contain_text("That was not sent")
    first.context.set_offline(False)
    save(first, "Control+Enter")
    expect(first.get_by_text("One busy day pulls it up.")).to_be_visible()
    assert first.url != start and findings(first) == []
    # Those were the wrong items, so the marker goes back.
    with first.expect_navigation():
        first.keyboard.press("b")
    expect(first.get_by_label("Comment for the student")).to_have_value("See me.")
    first.keyboard.type("12")
    mark_one(first)
    first.go_back()
    expect(first.locator("[name=tick]:checked")).to_have_count(1)
    expect(first.locator("#marking")).to_be_focused()
    with first.expect_navigation():
        first.keyboard.press("s")

    for page in cycle(markers):
        if "/answers/" in page.url:
            mark_one(page)
        elif not any("/answers/" in each.url for each in markers):
            break
    instructor.reload()
    assert sorted(instructor.get_by_text("marked · 0 left").all_inner_texts()) == [
        f"{count} marked · 0 left" for count in (14, 16)
    ]
    assert set(marks(site).values()) == {5}
    follow(instructor, "Release hand marks", "Release the hand marks of")

    follow(second, "Bike rides: why")
    assert findings(second) == []
    follow(second, "Edit the rubric")
    tab_to(second, "Points of item 2")
    second.keyboard.type("-1.5")
    assert findings(second) == []
    follow(second, "Save the rubric")
    expect(second.locator(".moves tbody tr").filter(has_text="8 → 8.5")).to_have_count(12)
    follow(second, "Change the rubric")

    student = visit(site, "rider-2")
    follow(student, "Rides", "Marks", "Homework", "Feedback and regrade requests")
    expect(student.locator("main")).to_contain_text("Misreads the median (−4)")
    tab_to(student, "Ask for a regrade of why")
    student.keyboard.press("Enter")
    student.keyboard.press("Tab")
    student.keyboard.type("I meant that it misleads.")
    assert findings(student) == []
    follow(student, "Send the request")

    follow(first, "Gradebook", "1 regrade request waits", "Reply")
    expect(first.get_by_role("region", name="The regrade request")).to_contain_text("it misleads")
    first.keyboard.type("32rThen it is only vague.")
    assert findings(first) == []
    save(first, "Control+Enter")
    expect(first.get_by_text("Your reply is sent.")).to_be_visible()
    student.reload()
    expect(student.get_by_role("region", name="why")).to_contain_text("Then it is only vague.")

    worth = {RIGHT: 10, VAGUE: 8.5, WRONG: 6}
    expected = {name: worth[why.rpartition(" (")[0]] for name, why in ANSWERS.items()}
    assert marks(site) == expected | {"rider-2": 8.5}


def test_a_student_sees_an_essay_as_its_marker_will_while_typing(site, visit, handed_in):
    page = visit(site, "rider-0")
    page.goto("/courses/rides/assignments/prose/exercises/why/")
    page.get_by_label("Answer", exact=True).fill("As <b>typed</b>")
    page.get_by_text("What the marker sees").click()
    expect(preview := page.locator("details .answer")).to_have_text("As <b>typed</b>")
    page.get_by_label("Answer", exact=True).fill("It is $x^2$")
    expect(preview.locator(".katex")).to_be_visible()
    assert findings(page) == []
