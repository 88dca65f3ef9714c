"""The same two exercises in Otter-Grader and nbgrader, installed from PyPI apart from the project.

Neither runs in a container here, which is their quickest way and confines nothing.
"""

import csv
import json
import os
import subprocess
import sys
import sysconfig
import venv

from sklearn.datasets import load_breast_cancer

from benchmarks.measuring import Row, new_site, typical, wait_until_idle, write_course
from benchmarks.submissions import COURSE, source
from tests.courses.example import FILES, GINI

TIMES = 3
CHECKS = {
    "gini-function": "assert abs(gini([1, 3]) - 0.375) < 1e-6 and abs(gini([4, 4, 4]) - 2 / 3) < 1e-6",
    "tumours": "import pandas as pd; X = pd.read_csv('rows.csv'); y = X.pop('target'); "
    "assert (train(X[::2], y[::2]).predict(X[1::2]) == y[1::2]).mean() > 0.8",
}
ANSWERS = {"gini-function": ("gini", lambda: GINI), "tumours": ("train", source)}
OTTER_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "q"

@test_case(points=1, hidden=True)
def test_it({function}):
    {check}
"""


def notebook(answer, check=None):
    def cell(name, code, **grading):
        marks = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
        metadata = {"nbgrader": marks | {"grade_id": name} | grading}
        return {
            "cell_type": "code",
            "source": code,
            "metadata": metadata,
            "outputs": [],
            "execution_count": None,
        }

    cells = [
        cell("answer", answer, solution=True),
        *([cell("check", check, grade=True, points=1)] if check else []),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    )


def install(folder):
    """Install both tools, and return a function that runs their commands with our scientific packages."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "science.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run(
        [*pip, "install", "-q", "otter-grader", "nbgrader", "ipykernel"], check=True, capture_output=True
    )
    homes = dict.fromkeys(("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"), str(folder / "home"))
    env = os.environ | homes | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def call(cwd, command):
        done = subprocess.run(command.split(), cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    call.version = lambda name: next(packages.glob(f"{name}-*.dist-info")).stem.partition("-")[2]
    return call


def otter(call, folder, function, answer, check, rows):
    files = {"tests/q.py": OTTER_TEST.format(function=function, check=check), "p.ipynb": notebook(answer)}
    write_course(folder, files | {"rows.csv": rows})
    call(folder, "otter generate -t tests -o autograder.zip rows.csv")
    taken = typical(lambda: call(folder, "otter run -a autograder.zip p.ipynb"), TIMES)
    assert (
        sum(test.get("score", 0) for test in json.loads((folder / "results.json").read_text())["tests"]) == 1
    )
    return f"Otter-Grader {call.version('otter_grader')}", taken


def nbgrader(call, folder, _function, answer, check, rows):
    files = {
        "nbgrader_config.py": "c = get_config()\nc.CourseDirectory.course_id = 'course'",
        "source/hw/p.ipynb": notebook("pass", check),
        "source/hw/rows.csv": rows,
        "submitted/student/hw/p.ipynb": notebook(answer, check),
    }
    write_course(folder, files)
    call(folder, "nbgrader generate_assignment hw")
    taken = typical(lambda: call(folder, "nbgrader autograde hw --force"), TIMES)
    call(folder, "nbgrader export")
    assert float(next(csv.DictReader((folder / "grades.csv").read_text().splitlines()))["score"]) == 1
    return f"nbgrader {call.version('nbgrader')}", taken


def run():
    rows = load_breast_cancer(as_frame=True).frame.to_csv(index=False)
    files = COURSE | {
        path: text for path, text in FILES.items() if path.startswith("exercises/gini-function/")
    }
    files["course.yaml"] = files["course.yaml"].replace("[tumours]", "[tumours, gini-function]")
    with new_site() as site:
        call = install(site.folder / "others")
        site.run("load", write_course(site.folder / "course", files))
        with site.serving():
            wait_until_idle(site)
            for slug, (function, answer) in ANSWERS.items():
                api = site.client(*site.enrol("speed", f"for-{slug}"))

                def ours(api=api, slug=slug, answer=answer):
                    result = api.graded(f"speed/work/{slug}", notebook(answer()), "p.ipynb", pause=0.002)
                    assert result["verdict"] == "graded"

                taken = typical(ours, 15)
                for other in (otter, nbgrader):
                    folder = site.folder / f"{other.__name__}-{slug}"
                    name, theirs = other(call, folder, function, answer(), CHECKS[slug], rows)
                    yield Row(
                        f"A notebook for `{slug}`, upload to result",
                        taken,
                        floor=theirs,
                        floor_name=name,
                        faster=20,
                    )
