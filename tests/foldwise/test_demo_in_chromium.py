"""A newcomer's first hour: `foldwise demo`, and a student's path through it."""

import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browsing import findings
from tests.courses.example import SOLUTION, TREE
from tests.sites import Site, eventually

PLOTTING = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nprint('from the notebook')"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")).serving(command="demo") as site:
        site.passwords = dict(re.findall(r"(demo-\w+) +(\w+)", site.log.read_text()))
        yield site


@pytest.fixture
def page(demo, visit):
    page = visit(demo, "demo-student", demo.passwords["demo-student"])
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("main").get_by_role("link").first.click()
    yield page
    assert [url for url in requests if not url.startswith((demo.url, "data:"))] == []


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
    content = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    return {"name": "hw1 (1).ipynb", "mimeType": "application/json", "buffer": content.encode()}


def test_a_student_reads_a_lesson_runs_its_code_and_answers_its_question(page):
    page.get_by_role("link", name="Decision trees", exact=True).first.click()
    page.get_by_role("button", name="Run").first.click()
    expect(page.locator(".snippet-outcome > *").first).not_to_contain_text("Running")
    page.locator(".snippet .cm-content").first.press_sequentially("# mine")
    page.reload()
    expect(page.locator(".snippet .cm-content").first).to_contain_text("# mine")
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.get_by_text("Preparing a question")).to_have_count(0)
    question = page.locator(".question", has_text=re.compile("What is its\\s+Gini impurity")).first
    counts = [int(cell) for cell in question.locator("td").all_inner_texts()]
    question.get_by_label("Answer").fill("1" + "".join(f" - ({count}/{sum(counts)})^2" for count in counts))
    page.keyboard.press("Enter")
    expect(question.locator(".verdict")).to_contain_text("Correct.")
    assert findings(page) == []


def test_a_student_trains_submits_picks_a_final_and_opens_the_holdout(page):
    page.get_by_role("link", name="Your first model").click()
    page.get_by_role("link", name="Malignant or benign?").click()
    outcome, history = page.locator("#outcome"), page.locator("#history")

    page.get_by_text("Preview the training rows").click()
    expect(page.get_by_role("columnheader", name="mean radius")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="train.csv").click()
    assert pd.read_csv(download.value.path()).shape[1] == 31

    page.get_by_role("textbox", name="Your code").fill(TREE.format(depth=2))
    page.reload()
    expect(page.get_by_role("textbox", name="Your code")).to_contain_text("max_depth=2")
    page.evaluate("window.neverReloaded = true")

    page.get_by_role("button", name="Run").click()
    expect(outcome).to_contain_text("Training rows")
    expect(outcome).not_to_contain_text("Hidden test")
    page.get_by_role("button", name="Submit", exact=True).click()
    expect(outcome).to_contain_text("Hidden test rows")
    for metric in ("Accuracy", "Sensitivity", "Specificity", "Generalization gap"):
        expect(outcome.get_by_role("row", name=re.compile(f"^{metric}"))).to_contain_text(
            re.compile(r"% to .*%")
        )
    expect(outcome.locator(".gauge")).to_have_count(4)

    page.get_by_text("Upload a file instead").click()
    page.locator("#file").set_input_files(notebook("%matplotlib inline", PLOTTING, SOLUTION))
    page.get_by_role("button", name="Submit file").click()
    expect(outcome).to_contain_text("from the notebook")
    expect(outcome.get_by_role("img", name="Figure 1")).to_be_visible()
    expect(history.get_by_role("listitem")).to_have_count(2)
    assert page.evaluate("window.neverReloaded")
    assert findings(page) == []

    history.get_by_role("button", name="Make final").click()
    expect(history).to_contain_text("Final: your pick")
    page.get_by_text("Open the holdout…").click()
    page.get_by_role("button", name="Freeze No.").click()
    expect(outcome.locator(".matrix caption")).to_have_text(
        ["Training rows", "Hidden test rows", "Holdout rows"]
    )
    expect(page.get_by_role("button", name="Submit for practice")).to_be_visible()
    expect(page.get_by_text("Open the holdout…")).to_have_count(0)


@pytest.mark.parametrize(("account", "stops"), [("demo-student", 7), ("demo-instructor", 12)])
def test_the_first_page_leads_to_each_thing_to_see(demo, visit, account, stops):
    page = visit(demo, account, demo.passwords[account])
    assert findings(page) == []
    links = page.locator("#tour").get_by_role("link")
    addresses = [link.get_attribute("href") for link in links.all()]
    assert [page.request.get(address).status for address in addresses] == [200] * stops


def test_the_simulated_class_has_marks_places_on_the_board_and_reports_to_mark(demo, visit):
    page = visit(demo, "demo-instructor", demo.passwords["demo-instructor"])

    def queue_is_empty():
        queue = demo.client().get("/health")[1]["queue"]
        return not (queue["waiting"] or queue["running"])

    eventually(queue_is_empty, 180, 0.5)
    page.get_by_role("link", name="The gradebook").click()
    expect(page.get_by_role("row", name=re.compile(r"Demo Classmate \d.*\d%"))).to_have_count(8)
    page.go_back()
    page.get_by_role("link", name="A competition").click()
    expect(page.get_by_text("8 teams.")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Marking by hand").click()
    page.get_by_role("link", name=re.compile(r"^Mark\b")).last.click()
    expect(page.get_by_text("A simulated report")).to_be_visible()
    assert "Job finished" not in demo.log.read_text()
