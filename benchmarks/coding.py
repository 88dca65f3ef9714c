"""The other ways that code is run, each through every interface, at a usual size and ten times that."""

import json
import re

from benchmarks.measuring import Pages, growth, new_site, sessions, typical, wait_until_idle, write_course
from benchmarks.other_models import code, table
from benchmarks.submissions import through_page

FUNCTION = "import numpy as np\n\ndef spread(values):\n    return np.std(values)\n"


def course(scale):
    cases = [{"args": [[n, 2 * n, 7]], "visible": n < 2 * scale} for n in range(8 * scale)]
    exercises = {
        "spread": {"kind": "function", "function": "spread", "cases": cases},
        "model": {
            "kind": "model",
            "data": {"file": "rows.csv", "target": "target", "positive": "ill"},
            "criteria": [{"metric": "accuracy", "at_least": 0.7}],
        },
    }
    return {
        "course.yaml": "slug: c\ntitle: C\nassignments: [{slug: a, title: A, exercises: [spread, model]}]",
        "rows.csv": table("tall", scale).to_csv(index=False),
        "exercises/spread/solution.py": FUNCTION,
        **{
            f"exercises/{slug}/exercise.yaml": json.dumps(exercise | {"title": slug, "prompt": "Write it."})
            for slug, exercise in exercises.items()
        },
    }


def long_notebook(cells):
    """Return a notebook with the stored pictures that make real ones large."""
    picture = {"output_type": "display_data", "data": {"image/png": "A" * 30_000}}
    sources = [f"%matplotlib inline\nrows_{n} = list(range({n}))" for n in range(cells)] + [FUNCTION]
    return json.dumps({"cells": [{"cell_type": "code", "source": s, "outputs": [picture]} for s in sources]})


def times(scale):
    with new_site() as site:
        folder = write_course(site.folder / "course", course(scale))
        write_course(site.folder, {"spread.py": FUNCTION, "model.py": code("tall")})
        site.run("load", folder)
        [token] = site.enrol("c", "student")
        found = {
            f"`foldwise grade`, {what}": typical(
                lambda slug=slug: site.run("grade", folder / "exercises" / slug, f"{slug}.py"), 1
            )
            for what, slug in {"a function": "spread", "a model": "model"}.items()
        }
        with site.serving():
            wait_until_idle(site)
            api, pages = site.client(token), Pages(site.port, *sessions(site, "student"))
            home, remote = "/courses/c/assignments/a/exercises", ["--site", site.url, "--token", token]
            function, model = (
                re.search(r"/work/\d+/send/", pages.get(f"{home}/{slug}/"))[0] for slug in ("spread", "model")
            )
            notebook = long_notebook(20 * scale)

            def through_api(content, name):
                assert api.graded("c/a/spread", content, name, pause=0.002)["score"] == 10

            ways = {
                "A function, submitted (page)": lambda: through_page(pages, function, FUNCTION, "10 / 10"),
                "A function, submitted (API)": lambda: through_api(FUNCTION, "spread.py"),
                "A notebook of 20 cells (API)": lambda: through_api(notebook, "spread.ipynb"),
                "Run, a function": lambda: through_page(pages, function, FUNCTION, "Passed", "run"),
                "Run, a model": lambda: through_page(pages, model, code("tall"), "Accuracy", "run"),
                "A lesson's snippet": lambda: through_page(
                    pages, "/courses/c/snippets/", "print(6 * 7)\n" * 10 * scale, "42"
                ),
                "A model exercise's page": lambda: pages.get(f"{home}/model/"),
                "Training data (page)": lambda: pages.get(f"{home}/model/files/train.csv"),
                "Training data (API)": lambda: pages.request(
                    "GET", f"/api{home}/model/files/train.csv", **api.headers
                ),
                "A function, submitted (command)": lambda: site.run(
                    "submit", "c/a/spread", "spread.py", *remote
                ),
                "Training data (command)": lambda: site.run("fetch", "c/a/model", *remote),
            }
            return found | {name: typical(way, 7, pause=0.1) for name, way in ways.items()}


def run():
    yield from growth(times(1), times(10))
