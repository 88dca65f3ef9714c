"""The forms in Chromium, with the site's own styles and script."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest

from exercises.kinds.base import Entry
from exercises.kinds.questions import QUESTION_KINDS as KINDS
from tests.browsing import findings
from tests.exercises.kinds.examples import EXAMPLES, example

STATIC = Path(__file__).parents[3] / "foldwise" / "static"
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Questions</title>
<link rel="stylesheet" href="/css/site.css"><link rel="stylesheet" href="/css/questions.css">
<script type="module" src="/js/questions.js"></script><main></main>"""
# As an autosave does, this keeps what the form held at the last `input` event.
SWAP_IN = """html => {
  const main = document.querySelector("main");
  main.innerHTML = `<h1>Questions</h1>${html}`;
  window.saved = {};
  main.oninput = (event) => { window.saved = Object.fromEntries(new FormData(event.target.form)); };
}"""


@pytest.fixture(scope="module")
def page(browser):
    def serve(route):
        if path := urlsplit(route.request.url).path.strip("/"):
            route.fulfill(path=STATIC / path)
        else:
            route.fulfill(body=PAGE, content_type="text/html")

    page = browser.new_page()
    page.route("**/*", serve)
    page.goto("http://foldwise.test/")
    return page


def show(page, question):
    page.evaluate(SWAP_IN, f"<form>{KINDS[question.kind].form(question, Entry(), 'q')}</form>")
    return lambda: KINDS[question.kind].mark_leniently(question, Entry(page.evaluate("saved")))


def test_a_list_is_ordered_by_keyboard(page):
    saved = show(page, example("ordering", items=["x", "y", "z"], shown=["z", "y", "x"]))
    page.get_by_role("button", name="Move down").first.focus()
    for _ in range(3):
        page.keyboard.press("Enter")
    assert saved().marks[0].read_as == "y; x; z"
    page.get_by_label("x", exact=True).press("ArrowUp")
    assert saved().score == 1
    assert page.locator("label").all_inner_texts() == ["x", "y", "z"]


def test_an_order_saved_on_another_device_is_put_back_unchanged(page):
    saved = show(page, example("ordering", items=list("wxyz"), shown=list("zxwy")))
    page.locator("select").evaluate_all("""menus => {
      menus.forEach((menu, index) => { menu.value = "4213"[index]; });
      menus.forEach((menu) => menu.dispatchEvent(new Event("input", { bubbles: true })));
    }""")
    assert saved().score == 1
    assert page.locator("label").all_inner_texts() == list("wxyz")


def test_a_point_is_picked_by_click_by_keys_or_by_typing(page):
    saved = show(page, example("click"))
    plot = page.get_by_role("application")
    box = plot.bounding_box()
    plot.click(position={"x": box["width"] * 296 / 400, "y": box["height"] * 68 / 200})
    assert saved().score == 1
    page.get_by_label("x", exact=True).fill("9")
    page.get_by_label("y", exact=True).fill("2,5")
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "ArrowDown"):
        plot.press(key)
    assert saved().marks[0].read_as == "(10, 2.4)"
    marker = page.locator(".q-marker")
    assert [float(marker.get_attribute(axis)[:-1]) for axis in "xy"] == pytest.approx([90, 70.8])


def test_a_bar_is_picked_with_no_height(page):
    saved = show(page, example("click", x_only=True, targets=[{"x": [7, 9], "y": [0, 10]}]))
    plot = page.get_by_role("application")
    plot.click(position={"x": plot.bounding_box()["width"] * 296 / 400, "y": 5})
    plot.press("ArrowUp")
    assert page.locator("input").count() == 1
    assert page.locator(".q-marker").get_attribute("y") == "50%"
    assert (saved().score, float(saved().marks[0].read_as)) == (1, pytest.approx(8, abs=0.05))


def test_every_kind_fits_a_phone_and_passes_axe(page):
    forms = []
    for index, question in enumerate(EXAMPLES):
        kind = KINDS[question.kind]
        entry = next((entry for _, entry in kind.foreseen(question)), kind.key(question))
        result = kind.mark_leniently(question, entry)
        forms.append(f"<form>{kind.form(question, entry, f'q{index}', result)}</form>")
        forms.append(kind.explain(question, result))
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate(SWAP_IN, "".join(forms))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert findings(page) == []
