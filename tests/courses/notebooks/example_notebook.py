"""A small homework in nbgrader's markup: 2 points on a visible test, 3 on a hidden one and 5 written."""

import json

RIDES = "day,rides\nmon,10\ntue,20\nwed,60\n"
HIDDEN = "### BEGIN HIDDEN TESTS\nassert spread([70139, 1]) == 70138\n### END HIDDEN TESTS"
MEAN, SPREAD = "mean = rides.rides.mean()", "def spread(values):\n    return max(values) - min(values)"


def _cell(name, source, cell_type="code", **nbgrader):
    flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": name}
    cell = {"cell_type": cell_type, "id": name, "source": source}
    cell["metadata"] = {"nbgrader": flags | nbgrader} if nbgrader else {}
    return cell | ({"outputs": [], "execution_count": None} if cell_type == "code" else {})


def source(written_points=5):
    def solved(code):
        return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"

    cells = [
        _cell("title", "# Bike rides\n\nHow much do the rides vary?", "markdown"),
        _cell("load", 'import pandas as pd\n\nrides = pd.read_csv("data/rides.csv")'),
        _cell("mean-answer", solved(MEAN), solution=True),
        _cell("mean", "assert mean == 30", grade=True, points=2, locked=True),
        _cell("spread-answer", solved(SPREAD), solution=True),
        _cell("spread", f"assert spread([1, 1]) == 0\n{HIDDEN}", grade=True, points=3, locked=True),
        _cell("ask", "Why is the mean above the median?", "markdown"),
        _cell(
            "why", "One busy day pulls it up.", "markdown", grade=True, solution=True, points=written_points
        ),
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def files(settings="", written_points=5):
    return {
        "exercises/bikes/exercise.yaml": (
            f"kind: notebook\ntitle: Bike rides\nsource: bikes.ipynb\nfiles: [data/]\n{settings}"
        ),
        "exercises/bikes/bikes.ipynb": source(written_points),
        "exercises/bikes/data/rides.csv": RIDES,
    }


def filled_in(handout, mean=MEAN, spread=SPREAD, why="Wednesday is an outlier."):
    """Return a starter notebook with these answers typed into it. None leaves a cell as it is."""
    notebook = json.loads(handout)
    answers = {"mean-answer": mean, "spread-answer": spread, "why": why}
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["metadata"].get("nbgrader", {}).get("grade_id")) or cell["source"]
    return json.dumps(notebook)
