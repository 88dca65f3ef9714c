"""A notebook's whole way: dropped into the editor, submitted from a Jupyter kernel, and marked by hand."""

import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from json import loads

import pytest
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import expect

from tests.browsing import findings
from tests.courses.notebooks import example_notebook

pytestmark = pytest.mark.thorough
COURSE = "slug: bikes\ntitle: Bikes\nassignments: [{slug: hw, title: Homework, exercises: [warm-up]}]\n"


@contextmanager
def jupyter(notebook, token):
    """Yield a function that runs a cell in a real kernel, with a person who answers what it asks of them."""
    environment = os.environ | {"JPY_SESSION_NAME": str(notebook)}
    manager, client = start_new_kernel(cwd=notebook.parent, env=environment)

    def run(source):
        printed = []

        def read(message):
            content = message["content"]
            printed.append(content.get("text", "") + "".join(content.get("traceback", [])))
            if "Save the notebook now" in printed[-1]:
                notebook.touch()

        client.execute_interactive(
            source, output_hook=read, stdin_hook=lambda _: client.input(token), timeout=200
        )
        return "".join(printed)

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def work_in_jupyter(notebook, token):
    """Run every cell of the notebook and submit it. Return what the submitting printed."""
    *cells, last = [
        "".join(cell["source"])
        for cell in loads(notebook.read_text())["cells"]
        if cell["cell_type"] == "code"
    ]
    os.utime(notebook, (0, 0))
    with jupyter(notebook, token) as run:
        assert [run(cell) for cell in cells] == ["Downloaded data.\n", *[""] * (len(cells) - 1)]
        return run(last.replace("# foldwise_client.", "foldwise_client."))


def download(page, name, into):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    started.value.save_as(path := into / started.value.suggested_filename)
    return path


def test_from_the_instructors_notebook_to_the_students_mark(site, visit, tmp_path, tmp_path_factory):
    (tmp_path / "course.yaml").write_text(COURSE)
    (warm_up := tmp_path / "exercises" / "warm-up").mkdir(parents=True)
    (warm_up / "exercise.yaml").write_text("kind: number\ntitle: Warm up\nprompt: One?\nanswer: 1")
    site.run("load", tmp_path)
    site.enrol("bikes", "bike-instructor", role="instructor")
    [token] = site.enrol("bikes", "bike-student")

    staff = visit(site, "bike-instructor")
    staff.goto("/courses/bikes/edit/")
    staff.get_by_role("link", name="A notebook").click()
    dropped = {"bikes.ipynb": example_notebook.source(), "rides.csv": example_notebook.RIDES}
    staff.get_by_label("The notebook and its data").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in dropped.items()]
    )
    staff.get_by_role("button", name="Import").click()
    questions = staff.get_by_role("list", name="Questions")
    expect(questions).to_contain_text("Marked by hand")
    questions.get_by_text("Partly hidden test").click()
    expect(questions.get_by_text("70139")).to_be_visible()
    staff.get_by_role("button", name="Add it").click()
    staff.get_by_role("link", name="Preview the student's version").click()
    expect(staff.get_by_role("region", name="The notebook")).to_contain_text("Why is the mean above")
    assert "70139" not in staff.content()
    assert findings(staff) == []
    staff.goto("/courses/bikes/edit/publish/")
    staff.get_by_role("button", name="publish").last.click()
    expect(staff.locator("#publication")).to_contain_text("Published")

    student = visit(site, "bike-student")
    student.goto("/courses/bikes/assignments/hw/exercises/bikes/")
    home = tmp_path_factory.mktemp("home")
    with zipfile.ZipFile(download(student, "Notebook and files", home)) as archive:
        assert archive.namelist() == ["bikes/bikes.ipynb", "bikes/data/rides.csv", "bikes/foldwise_client.py"]
    notebook = download(student, "Notebook alone", home)
    student.get_by_label("Your notebook").set_input_files(notebook)
    student.get_by_role("button", name="Run visible tests").click()
    expect(student.get_by_role("region", name="Result")).to_contain_text("0 of 2 visible tests passed")

    notebook.write_text(example_notebook.filled_in(notebook.read_text()))
    # Jupyter's client and Playwright each want an event loop to themselves.
    with ThreadPoolExecutor(1) as thread:
        printed = thread.submit(work_in_jupyter, notebook, token).result()
    for line in (
        "Save the notebook now",
        "2 of 2 visible tests passed",
        "Score: 5 of 5",
        "spread: 2 of 2 tests",
    ):
        assert line in printed
    assert not any(token.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    student.reload()
    expect(student.get_by_role("region", name="Result")).to_contain_text("3 of 3")
    expect(student.get_by_text("Waits to be marked")).to_be_visible()

    staff.goto("/courses/bikes/gradebook/marking/")
    staff.get_by_role("link", name="Mark 1").click()
    expect(staff.get_by_role("region", name="The answer")).to_contain_text("Wednesday is an outlier.")
    assert findings(staff) == []
    staff.get_by_label("Points, out of").fill("4")
    staff.get_by_label("Comment").fill("Say which way it pulls.")
    staff.get_by_role("button", name="Save and go on").click()
    expect(staff.get_by_text("Every answer to “Bike rides: why”")).to_be_visible()
    staff.get_by_role("link", name="Share out and release").click()
    staff.get_by_role("button", name="Release hand marks").click()
    staff.get_by_role("button", name="Release the hand marks of").click()
    expect(staff.get_by_text("The hand marks are out.")).to_be_visible()

    student.reload()
    expect(student.get_by_text("Say which way it pulls.")).to_be_visible()
    assert findings(student) == []
    student.goto("/courses/bikes/assignments/hw/")
    expect(student.get_by_text("9 / 10")).to_be_visible()
