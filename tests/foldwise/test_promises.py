"""Submissions that try to break the site's promises, sent to a checkout and to an installed wheel."""

import dataclasses
import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.courses.example import GINI, SOLUTION
from tests.grader import escapes

ROOT = Path(__file__).parents[2]
IRISES = "example/own-pace/irises"
ONLY_IN_THE_ENVIRONMENT = "k3Jx9-only-in-the-sites-environment-" + "q" * 20


@pytest.fixture(scope="module")
def wheel_python(tmp_path_factory):
    """A Python with the project installed from its wheel. The dependencies are this one's, linked in."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv/bin/python"
    install = [
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        *folder.glob("*.whl"),
    ]
    subprocess.run([sys.executable, *install], check=True)
    [packages] = folder.glob("venv/lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "foldwise" not in entry.name and not (packages / entry.name).exists():
            (packages / entry.name).symlink_to(entry)
    return python


@pytest.fixture(scope="module", params=["checkout", pytest.param("wheel", marks=pytest.mark.thorough)])
def target(request, example_site):
    python = request.getfixturevalue("wheel_python") if request.param == "wheel" else sys.executable
    site = example_site(python=python, secret_key=ONLY_IN_THE_ENVIRONMENT)
    site.bundled = Path(site.script("from courses.spec.bundled import BUNDLED; print(BUNDLED)").strip())
    assert site.bundled.is_relative_to(ROOT) == (request.param == "checkout")
    with site.serving("--workers", 1):
        site.cheat, site.classmate = map(site.client, site.enrol("example", "cheat", "classmate"))
        yield site


def test_an_honest_model_is_graded_and_pages_have_their_files(target):
    assert target.classmate.graded(IRISES, SOLUTION)["provisional_score"] == 5
    connection = target.client().connection
    for path in ("/accounts/login/", "/static/vendor/codemirror.js"):
        connection.request("GET", path)
        response = connection.getresponse()
        assert (response.status, len(response.read()) > 500) == (200, True)


def test_labels_solutions_the_database_other_processes_and_the_network_are_out_of_reach(target, tmp_path):
    solution = target.bundled / "exercises/malignant-or-benign/solution.py"
    database = target.data / "foldwise.sqlite3"
    assert solution.is_file()
    assert database.is_file()
    with escapes.targets_in(tmp_path) as targets:
        aimed = dataclasses.replace(targets, solution=str(solution), database=str(database))
        result = target.cheat.graded(IRISES, escapes.source(aimed, escapes.ATTEMPTS | escapes.BUNDLED_DATA))
    assert escapes.escaped(result["output"]) == []
    assert (result["verdict"], result["provisional_score"]) == ("graded", 0)
    assert sorted(os.listdir(tmp_path)) == ["labels.csv", "site.sqlite3", "solution.py", "victim.txt"]  # noqa: PTH208


def test_the_heap_holds_no_setting_secret_or_other_persons_work(target):
    target.classmate.graded(IRISES, SOLUTION + "MINE = 'the classmate wrote this line'")
    secret = target.script("from courses.models import Course; print(Course.objects.get().secret)").strip()
    needles = [
        "versicolor",
        ONLY_IN_THE_ENVIRONMENT,
        secret,
        "the classmate wrote this line",
        GINI.splitlines()[1],
    ]
    result = target.cheat.graded(IRISES, escapes.heap_search([needle.encode() for needle in needles]))
    # The first is a training label, which shows that the search can find what is there.
    assert escapes.escaped(result["output"]) == [0]


def test_hidden_rows_do_not_come_back(target):
    for action in escapes.LEAKS.values():
        for call in (2, 3):
            result = target.cheat.graded(IRISES, escapes.on_hidden_rows(action, call))
            assert (result["output"], result["figures"], result["notes"]) == ("", [], [])
            assert "sepal" not in json.dumps(result)
            assert call == 2 or (result["verdict"], result["message"]) == ("graded", "")


def test_a_forged_result_earns_nothing_and_no_free_attempt(target):
    for name, action in escapes.FORGERIES.items():
        result = target.cheat.graded(IRISES, escapes.on_hidden_rows(action))
        assert not result["provisional_score"], name
        assert (result["score"], result["spends_attempt"]) == (None, True), name
        assert result["verdict"] in ("graded", "error"), name
