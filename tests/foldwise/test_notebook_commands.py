"""From an instructor's notebook to a graded one, with `import`, `handout`, `check` and `grade`."""

import json

import pytest
from click.testing import CliRunner

from foldwise.cli import main
from tests.grader.notebooks.writing import cell, markdown, notebook, otter_question, raw

pytestmark = pytest.mark.thorough

CELLS = [
    raw("# ASSIGNMENT CONFIG\nconfig_file: ../otter.yml"),
    markdown("# Ages\n![A ward](ward.png)"),
    "import pandas as pd\nfrom tools import load",
    otter_question(
        "mean",
        cell("mean = load()['age'].mean()  # SOLUTION\nload().to_csv('answer.csv')"),
        cell("mean > 0", output="True"),
        cell("# HIDDEN\nimport key\nassert mean == key.MEAN"),
        settings="points: 4",
    ),
    otter_question("why", markdown("Because."), settings="manual: true\npoints: 2"),
]
FILES = {
    "tools.py": "import pandas as pd\ndef load():\n    return pd.read_csv('data/ages.csv')",
    "data/ages.csv": "age\n30\n50\n",
    "key.py": "MEAN = 40",
    "ward.png": "picture",
    "notes.txt": "Read me.",
    "answer.csv": "left by an earlier run",
    "unrelated.csv": "x",
    "../otter.yml": "files: [notes.txt]",
}


def foldwise(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)])


def written(folder, cells=CELLS, without=""):
    (folder / "src/data").mkdir(parents=True)
    for name in FILES.keys() - {without}:
        (folder / "src" / name).write_text(FILES[name])
    (folder / "src/Week_1.ipynb").write_bytes(notebook(*cells))
    return folder / "src/Week_1.ipynb"


def test_a_notebook_is_imported_with_the_files_that_it_uses_handed_out_and_graded(tmp_path):
    source, course, out = written(tmp_path), tmp_path / "course", tmp_path / "out"
    assert "exercises/week-1 (notebook)" in foldwise("import", source, "--into", course).output
    assert "already in the course" in foldwise("import", source, "--into", course).output
    exercise = course / "exercises/week-1"
    assert foldwise("handout", exercise, "--into", out).exit_code == 0
    names = {str(path.relative_to(out)) for path in out.rglob("*.*")}
    assert names == {"Week_1.ipynb", "tools.py", "data/ages.csv", "ward.png", "notes.txt"}
    graded = foldwise("grade", exercise, source, out / "Week_1.ipynb", "--json").stdout.splitlines()
    solution, blank = map(json.loads, graded)
    assert (solution["score"], solution["max_score"], blank["score"]) == (4, 4, 0)
    assert [(each["name"], each["earned"], each["points"]) for each in solution["questions"]] == [
        ("mean", 4, 4)
    ]
    assert "Errors: 0." in foldwise("check", course).output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cells": [*CELLS, raw("# END TESTS")]}, "Cell 22 (“# END TESTS”)"),
        ({"without": "data/ages.csv"}, "there is no file 'data/ages.csv'"),
        ({"without": "notes.txt"}, "Cell 1: `notes.txt` is listed"),
        ({"without": "tools.py"}, "Cell 3 (“import pandas as pd”): the package `tools`"),
    ],
)
def test_a_notebook_that_cannot_be_set_is_refused_by_its_cell_and_nothing_is_written(
    tmp_path, changes, message
):
    refused = foldwise("import", written(tmp_path, **changes), "--into", tmp_path / "course")
    assert (refused.exit_code, message in refused.output) == (1, True), refused.output
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize(
    "hiding",
    [
        "### BEGIN SOLUTION\nAGE = 40\n### END SOLUTION",
        "AGE = 40  # SOLUTION\r\n",
        "### BEGIN HIDDEN TESTS",
        "case = {'hidden': True, 'locked': False}",
    ],
)
def test_a_helper_file_with_a_solution_marked_in_it_is_not_handed_out(tmp_path, hiding):
    source = written(tmp_path)
    source.with_name("tools.py").write_text(f"{FILES['tools.py']}\n# SOLUTION of the ODE\n{hiding}")
    refused = foldwise("import", source, "--into", tmp_path / "course")
    assert refused.exit_code == 1
    assert "exercises/week-1/tools.py, line 5: Students get `tools.py` whole" in refused.output
    assert not (tmp_path / "course").exists()


def test_data_that_git_lfs_has_not_fetched_is_refused(tmp_path):
    source = written(tmp_path)
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    (source.parent / "data/ages.csv").write_text(pointer)
    refused = foldwise("import", source, "--into", tmp_path / "course")
    assert (refused.exit_code, "`data/ages.csv` is a Git LFS pointer" in refused.output) == (1, True)


def test_a_folder_or_file_that_only_shares_a_name_with_something_in_the_code_is_not_handed_out(tmp_path):
    reading = """
        import os
        directions = load().assign(dist=1)['dist']
        kind = 'private'.upper()
        notes = open(os.path.join('texts', 'long', 'a.txt')).read()
        names = os.listdir('pictures')
    """
    source, out = written(tmp_path, [*CELLS[:3], reading, *CELLS[3:]]), tmp_path / "out"
    needed = {"texts/long/a.txt", "pictures/cat.png"}
    for name in (*needed, "dist/autograder/ages.csv", "data/labelled/ages.csv", "private/key.txt"):
        (source.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (source.parent / name).write_text(name)
    assert foldwise("import", source, "--into", tmp_path / "course").exit_code == 0
    assert foldwise("handout", tmp_path / "course/exercises/week-1", "--into", out).exit_code == 0
    names = {str(path.relative_to(out)) for path in out.rglob("*.*")}
    assert names == needed | {"Week_1.ipynb", "tools.py", "data/ages.csv", "ward.png", "notes.txt"}
