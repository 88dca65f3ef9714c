"""A competition on simulated rows whose labels the tests know, so they can choose an entry's score."""

import numpy as np
import pandas as pd

from exercises.folders import Folder, digest

CUP, BOARD = "cup/screen", "/api/courses/cup-course/assignments/cup/leaderboard"
DUE, AFTER = "2099-03-01", "2099-03-02 00:01"
# A goal that the solution meets, as `foldwise load` insists.
WITHIN_REACH = "accuracy, at_least: 0.65"
LOGISTIC = """from sklearn.linear_model import LogisticRegression
def train(X, y):
    return LogisticRegression().fit(X, y)
"""


def table(train=200, hidden=200, seed=0):
    rng, rows = np.random.default_rng(seed), train + 2 * hidden
    ill = rng.permutation(rows) % 2
    return pd.DataFrame(
        {
            "id": rng.permutation(rows) + 1,
            "a": (rng.normal(size=rows) + 1.5 * ill).round(4),
            "b": rng.normal(size=rows).round(4),
            "ill": ill,
            "part": ["train"] * train + ["test"] * hidden + ["holdout"] * hidden,
        }
    )


ROWS = table()


def files(rows=ROWS, criterion="accuracy, at_least: 0.9", data="positive: 1", slug="cup-course", **rules):
    settings = "".join(f"    {key}: {value}\n" for key, value in ({"due": DUE} | rules).items() if value)
    return {
        "course.yaml": f"slug: {slug}\ntitle: A private course\ntimezone: America/New_York\nlate_days: 3\n"
        "assignments:\n  - {slug: homework, title: Private homework, exercises: [sum]}\n"
        f"  - slug: cup\n    kind: competition\n    title: The cup\n    exercises: [screen]\n{settings}",
        "exercises/sum/exercise.yaml": "kind: number\ntitle: Sum\nprompt: One and one?\nanswer: 2\n",
        "exercises/screen/exercise.yaml": "kind: model\ntitle: Screening\nprompt: Predict `ill`.\n"
        f"accepts: [code, predictions]\ndata: {{file: rows.csv, id: id, target: ill, {data}}}\n"
        f"split: {{column: part}}\ncriteria:\n  - {{metric: {criterion}, points: 10}}\n",
        "exercises/screen/starter.py": "def train(X, y): ...",
        "exercises/screen/solution.py": LOGISTIC,
        "rows.csv": rows.to_csv(index=False),
    }


def folder(texts):
    contents = {path: text.encode() for path, text in texts.items()}
    return Folder({path: digest(content) for path, content in contents.items()}, contents.__getitem__)


def mended(part, count=None):
    """Return the rows with the first `count` labels of one part, or all of them, flipped."""
    return ROWS.assign(ill=ROWS.ill ^ ROWS.index.isin(ROWS.index[ROWS.part == part][:count]).astype(int))


def answers(test, holdout=None, rows=ROWS, start=0):
    """Return predictions that are right on these shares of each part. The wrong ones begin at row `start`."""
    parts = []
    for part, share in {"test": test, "holdout": test if holdout is None else holdout}.items():
        chosen = rows[rows.part == part]
        wrong = (np.arange(len(chosen)) - start) % len(chosen) < round(len(chosen) * (1 - share))
        parts.append(chosen[["id"]].assign(ill=chosen.ill ^ wrong.astype(int)))
    return pd.concat(parts)
