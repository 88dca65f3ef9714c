"""Data and models that nothing was tuned to, at a usual size and ten times that, through each interface."""

import io
import json
import re

import numpy as np
import pandas as pd

from benchmarks.measuring import Pages, Row, new_site, sessions, typical, wait_until_idle, write_course
from benchmarks.other_graders import notebook
from benchmarks.submissions import fresh_python, through_page

IMPORTS = """from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
"""
MODELS = {
    "wide": "GaussianNB()",
    "tall": "LogisticRegression()",
    "categorical": "make_pipeline(OneHotEncoder(handle_unknown='ignore'), BernoulliNB())",
    "text": "make_pipeline(make_column_transformer((TfidfVectorizer(), 'note')), LogisticRegression())",
    "forest": "RandomForestClassifier(150)",
    "grid": "GridSearchCV(DecisionTreeClassifier(), {'max_depth': [2, 4, 8], 'max_features': [3, 6, 12]})",
}
# The goal is for small models. On a long fit it is instead to add little to the fit itself.
SMALL_FIT_SECONDS, LONG_FIT_SECONDS = 0.01, 1


def table(shape, scale):
    rng = np.random.default_rng(scale)
    rows, columns = {"wide": (300, 100 * scale), "tall": (5000 * scale, 8)}.get(shape, (1000 * scale, 12))
    values = rng.normal(size=(rows, columns)).round(3)
    frame = pd.DataFrame(values).add_prefix("x")
    if shape == "categorical":
        frame = frame.clip(-2, 2).mul(2).round().astype(int).map("level {}".format)
    if shape == "text":
        words = (values * 40).astype(int)
        frame = pd.DataFrame(
            {"note": [" ".join(f"w{i}n{abs(n)}" for i, n in enumerate(row)) for row in words]}
        )
    return frame.assign(target=np.where(values[:, 0] + rng.normal(size=rows) > 0, "ill", "well"))


def code(shape):
    """Return a model's source with only the imports that it uses, as others would slow a fresh process."""
    used = [
        line
        for line in IMPORTS.splitlines()
        if any(name in MODELS[shape] for name in re.findall(r"\w+", line)[4:])
    ]
    return "\n".join(used) + f"\n\ndef train(X, y):\n    return {MODELS[shape]}.fit(X, y)\n"


def warm_fit(source, train_csv, everything):
    rows, names = pd.read_csv(io.BytesIO(train_csv)), {}
    exec(source, names)
    X, y, features = rows.drop(columns="target"), rows["target"], everything.drop(columns="target")
    return typical(lambda: names["train"](X, y).predict(features), 3)


def run():
    tables = {f"{shape}-{scale}x": table(shape, scale) for shape in MODELS for scale in (1, 10)}
    files = {
        "course.yaml": f"slug: v\ntitle: V\nassignments: [{{slug: a, title: A, exercises: {list(tables)}}}]"
    }
    for number, (slug, rows) in enumerate(tables.items()):
        # Shifted, so that no two exercises hold the same rows.
        numeric = rows.select_dtypes("number").columns
        rows[numeric] = (rows[numeric] * (1 + number / 50)).round(3)
        files[f"{slug}.csv"] = rows.to_csv(index=False)
        exercise = {
            "kind": "model",
            "title": slug,
            "prompt": "Train.",
            "data": {"file": f"{slug}.csv", "target": "target", "positive": "ill"},
            "split": {"train": 0.5, "test": 0.25, "holdout": 0.25},
            "criteria": [{"metric": "accuracy", "at_least": 0.7}],
        }
        files[f"exercises/{slug}/exercise.yaml"] = json.dumps(exercise)
    with new_site() as site:
        site.run("load", write_course(site.folder / "course", files))
        [token] = site.enrol("v", "student")
        with site.serving():
            wait_until_idle(site)
            for slug, rows in tables.items():
                yield from measure(site, token, slug, rows)


def measure(site, token, slug, rows):
    api, pages = site.client(token), Pages(site.port, *sessions(site, "student"))
    source, page = code(slug.partition("-")[0]), f"/courses/v/assignments/a/exercises/{slug}/"
    send = re.search(r"/work/\d+/send/", pages.get(page))[0]
    rows.to_csv(site.folder / "rows.csv", index=False)
    (site.folder / "model.py").write_text(source)
    fit = warm_fit(source, pages.get(f"{page}files/train.csv").encode(), rows)
    fresh = typical(lambda: fresh_python(site.folder, source), 3)

    def through_api(content, name):
        assert api.graded(f"v/a/{slug}", content, name, pause=max(0.002, fit / 50))["verdict"] == "graded"

    ways = {"API": lambda: through_api(source, "model.py")}
    if slug.startswith(("categorical", "forest")):
        ways |= {
            "notebook": lambda: through_api(notebook(source), "model.ipynb"),
            "page": lambda: through_page(pages, send, source),
            "command": lambda: site.run(
                "submit", f"v/a/{slug}", "model.py", "--site", site.url, "--token", token
            ),
        }
    for way, action in ways.items():
        # The site closes a connection that has been idle through a long fit.
        pages.connection.close()
        taken = typical(action, 3 if fit > 0.1 else 9, pause=0.1)
        what = f"`{slug}` model, upload to result ({way})"
        if fit >= LONG_FIT_SECONDS:
            yield Row(what, taken, floor=fit, floor_name="the fit alone", at_most=1.1)
        elif fit <= SMALL_FIT_SECONDS:
            yield Row(what, taken, floor=fresh, floor_name="fresh Python", faster=40)
        else:
            yield Row(
                what,
                taken,
                floor=fresh,
                floor_name=f"fresh Python (the fit is {fit * 1000:.0f} ms)",
                faster=0,
            )
