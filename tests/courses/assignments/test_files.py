"""The files that exercises give and lessons link to, and the starter notebooks."""

import io
import json
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from courses.spec.reading import read_course
from exercises import client
from exercises.faults import InvalidCourse
from tests.courses.authoring.pages import HOME, Tab, drafted, settled
from tests.courses.example import FILES, GINI, edited, example

FUNCTION, LESSON = "exercises/gini-function/exercise.yaml", "lessons/mixing.md"
LOOKUP = """kind: function
title: Look it up
prompt: Write `price(name)`.
function: price
files: [data/, util.py]
forbid: [pandas]
cases:
  - {args: [tea], visible: true}
  - {args: [gold], raises: KeyError, visible: true}
  - {args: [secret-cake]}
"""
PRICE = "import util\n\ndef price(name):\n    return util.prices()[name]\n"
GIVEN = {
    FUNCTION: LOOKUP,
    "exercises/gini-function/solution.py": PRICE,
    "exercises/gini-function/starter.py": "def price(name): ...",
    "exercises/gini-function/wrong/zero.py": "def price(name): return 0",
    "exercises/gini-function/util.py": "import json\ndef prices(): return json.load(open('data/a b.json'))",
    "data/a b.json": '{"tea": 2, "secret-cake": 3}',
}


def test_code_reads_the_files_that_students_download(publish, student, graded):
    publish(GIVEN)
    link = re.search(r'href="([^"]+a%20b.json)"', student.page("trees/gini-function"))[1]
    assert student.client.get(link).text == student.api.get(f"/api{link}").text == GIVEN["data/a b.json"]
    assert graded(student, "trees/gini-function", PRICE)["score"] == 10
    result = graded(student, "trees/gini-function", "def price(name):\n    import pandas")
    assert "pandas may not be used in this exercise" in result["message"]


def test_the_starter_checks_visible_cases_with_only_the_standard_library(publish, student, graded, tmp_path):
    publish(GIVEN)
    zipfile.ZipFile(
        io.BytesIO(student.client.get(f"{student.url('trees/gini-function')}starter.zip").content)
    ).extractall(tmp_path)
    folder = tmp_path / "gini-function"
    notebook = (folder / "gini-function.ipynb").read_text()
    assert "secret-cake" not in notebook
    assert sorted(path.name for path in folder.iterdir()) == [
        "data",
        "foldwise_client.py",
        "gini-function.ipynb",
        "util.py",
    ]

    def run_all(notebook):
        code = "\n".join(
            "".join(cell["source"]) for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"
        )
        return subprocess.run(
            [sys.executable, "-SE", "-c", code], cwd=folder, capture_output=True, text=True
        ).stdout

    assert "Expected 2, got None." in run_all(notebook)
    solved = notebook.replace('"def price(name): ..."', json.dumps(PRICE))
    assert run_all(solved).endswith("2 of 2 visible cases passed.\n")
    result = graded(student, "trees/gini-function", solved, "mine.ipynb")
    assert (result["score"], result["notes"]) == (10, [])


def test_a_models_starter_loads_what_train_is_called_with(student, tmp_path, monkeypatch):
    with zipfile.ZipFile(
        io.BytesIO(student.client.get(f"{student.url('own-pace/irises')}starter.zip").content)
    ) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path / "irises")
    cells = json.loads((tmp_path / "irises" / "irises.ipynb").read_text())["cells"]
    exec("".join(cells[2]["source"]), names := {})
    assert (names["X"].shape[1], names["y"].nunique()) == (4, 3)


@pytest.mark.thorough
def test_a_generator_reads_a_questions_files_and_the_student_downloads_them(publish, student, drain):
    generator = (
        "from grader.questions import Number\n"
        "def generate(rng):\n"
        "    return Number(prompt=f'Rows: {len(open(\"rows.csv\").readlines())}?', answer=1)"
    )
    publish(
        {
            "exercises/node-gini/exercise.yaml": (
                "kind: number\ntitle: Rows\ngenerator: own.py\nfiles: [rows.csv]"
            ),
            "exercises/node-gini/own.py": generator,
            "exercises/node-gini/rows.csv": "a\n1\n2\n",
        }
    )
    drain()
    page = student.page("own-pace/node-gini")
    assert "Rows: 3?" in page
    assert student.client.get(re.search(r'href="([^"]+rows.csv)"', page)[1]).text == "a\n1\n2\n"


@pytest.mark.thorough
def test_a_large_file_is_streamed(publish, student):
    publish(edited(LESSON, "\n\n", "\n\n[Big](big.bin)\n\n") | {"lessons/big.bin": bytes(5 << 20)})
    assert 'href="../../files/lessons/big.bin?download"' in student.page("/courses/example/lessons/mixing/")
    response = student.client.get("/courses/example/files/lessons/big.bin")
    assert (response.streaming, len(response.getvalue())) == (True, 5 << 20)
    assert student.client.get("/courses/example/images/lessons/big.bin").status_code == 404


LABELLED = {
    "exercises/irises/exercise.yaml": FILES["exercises/irises/exercise.yaml"].replace(
        "sklearn: iris", "file: rows.csv, target: y"
    ),
    "rows.csv": "x,y\n1,a\n",
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({FUNCTION: FILES[FUNCTION] + "files: [nothing/]"}, "no file or folder `nothing/`"),
        ({FUNCTION: FILES[FUNCTION] + "files: [../tumours]"}, "must be a file or folder inside"),
        ({FUNCTION: FILES[FUNCTION] + "files: [exercises/]"}, "no file or folder"),
        ({FUNCTION: FILES[FUNCTION] + "files: [solution.py]"}, "`solution.py` is hidden from students"),
        ({FUNCTION: FILES[FUNCTION] + "files: [a.py]", "a.py": GINI}, "is a copy of"),
        (LABELLED | {FUNCTION: FILES[FUNCTION] + "files: [rows.csv]"}, "`rows.csv` is hidden from students"),
        ({FUNCTION: FILES[FUNCTION] + "forbid: [scikit-learn]"}, "as `import` would: `sklearn`"),
        ({LESSON: "# A\n\n[Data](../data/none.csv)"}, "line 3: The link .* leads nowhere"),
        ({LESSON: "# A\n\n[It](../exercises/gini-function/solution.py)"}, "a lesson cannot show it"),
        (LABELLED | {LESSON: "# A\n\n[It](../rows.csv)"}, "a lesson cannot show it"),
        (GIVEN | {FUNCTION: LOOKUP.replace("[tea]", "[None]")}, "line 8: YAML reads `None` as text"),
        (GIVEN | {FUNCTION: LOOKUP.replace("[tea]", "[(1, 0)]")}, r"YAML reads `\(1` as text"),
    ],
)
def test_what_would_leak_or_mislead_is_refused(changes, message):
    with pytest.raises(InvalidCourse, match=message):
        read_course(example(changes))


def test_links_to_pages_are_left_alone():
    links = "[a](#top) [b](../mixing/) [c](../../practice/) [d](/account/) [e](mailto:a@example.org)"
    assert read_course(example({LESSON: f"# A\n\n{links}"})).lessons[0].files == {}


def test_an_exercise_with_no_files_keeps_its_stored_form():
    stored = read_course(example()).exercises["gini-function"].definition.model_dump()
    assert list(stored) == ["slug", "header", "body", "files", "expected", "dataset", "downloads", "facts"]
    assert list(stored["header"]) == ["kind", "title", "topic"]


@pytest.mark.thorough
def test_the_editor_reads_arguments_as_python_and_shows_each_call(instructor, course, drain):
    tab = Tab(instructor, "exercises/gini-function/")
    solution = {"text:exercises/gini-function/solution.py": "def gini(x): return type(x).__name__"}
    tab.send({"f.cases.0.args": "None", "f.cases.1.args": "[(1, 0)]", "f.cases.2.args": "'None'"} | solution)
    assert 'value="[(1, 0)]"' in tab.html
    page = settled(instructor, f"{HOME}exercises/gini-function/cases/", drain).replace("&#x27;", "'")
    assert re.findall("<code>(.*)</code><pre>(.*)</pre>", page)[:3] == [
        ("gini(None)", "'NoneType'"),
        ("gini((1, 0))", "'tuple'"),
        ("gini('None')", "'str'"),
    ]
    tab.send({"f.cases.0.args": "[tea]"})
    assert "If it is text, put it in quotes" in tab.html


@pytest.mark.thorough
@pytest.mark.parametrize("typed", ["[None]", "[(1, 0)]"])
def test_code_that_is_wrong_for_a_typed_argument_loses_marks(
    instructor, student, course, publish, graded, typed
):
    solution = "def gini(x, *more): return sum(x) if isinstance(x, list) else isinstance(x, str)"
    Tab(instructor, "exercises/gini-function/").send({"f.cases.1.args": typed})
    publish({FUNCTION: drafted(course, FUNCTION), "exercises/gini-function/solution.py": solution})
    wrong = solution.replace("isinstance(x, str)", "True")
    assert graded(student, "trees/gini-function", wrong)["score"] < 8
    assert graded(student, "trees/gini-function", solution)["score"] == 8


@pytest.mark.thorough
def test_only_an_instructor_chooses_an_exercises_files(instructor, assistant, course, drain):
    instructor.client.post(
        f"{HOME}exercises/gini-function/upload/", {"file": SimpleUploadedFile("a.csv", b"1")}
    )
    assert "files: [a.csv]" in drafted(course, FUNCTION)
    assert "a.csv" in settled(assistant, f"{HOME}exercises/gini-function/try/", drain)
    assert Tab(assistant, "exercises/gini-function/").send({"f.title": "Another title"}) == 302
    assert Tab(assistant, "exercises/gini-function/").send({"f.files.0": "datasets/"}) == 403


@pytest.mark.thorough
def test_the_client_sends_colabs_live_notebook_and_asks_again_for_a_refused_token(site, monkeypatch, capsys):
    """Colab itself is stood in for by the one call that the client makes of it."""
    [token] = site.enrol("example", "in-colab")
    notebook = {"cells": [{"cell_type": "code", "source": GINI}]}
    colab = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": notebook})
    for name in ("google.colab", "google.colab._message"):
        monkeypatch.setitem(sys.modules, name, colab)
    typed = iter(["fw_mistyped", token])
    monkeypatch.delenv("FOLDWISE_TOKEN", raising=False)
    monkeypatch.setattr("getpass.getpass", lambda _: next(typed))
    client.connect(f"{site.url}/courses/example/assignments/trees/exercises/gini-function/")
    with pytest.raises(client.FoldwiseError, match="does not know that token"):
        client.submit()
    client.submit()
    assert "Score: 8 of 8" in capsys.readouterr().out
