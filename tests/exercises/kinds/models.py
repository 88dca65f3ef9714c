"""Model exercises made from a table and a few keys, and graded as a worker grades them."""

import io
import json

import numpy as np
import pandas as pd

from exercises.folders import Folder, digest
from exercises.grading import grade
from exercises.kinds import Entry
from exercises.preparing import Preparer, Rows
from exercises.reading import read_exercise
from grader.data.datasets import DataSet


class ModelExercise:
    def __init__(self, sandbox, rows, criteria, data=(), metric=None, secret=1, **keys):
        data = {"file": "rows.csv", "target": "y"} | dict(data)
        spec = {"kind": "model", "title": "T", "prompt": "P", "data": data, "criteria": criteria} | keys
        files = {
            "exercises/e/exercise.yaml": json.dumps(spec).encode(),
            data["file"]: rows if isinstance(rows, bytes) else rows.to_csv(index=False).encode(),
        } | ({"exercises/e/metric.py": metric.encode()} if metric else {})
        folder = Folder({path: digest(content) for path, content in files.items()}, files.__getitem__)
        self.preparer, source = Preparer(folder, sandbox), read_exercise(folder, "exercises/e")
        self.dataset = self.preparer.split(source, Rows(secret, secret))
        self.context = self.preparer.prepare(source, DataSet.unpack(self.dataset.pack()), "rows")
        self.definition, self.problem = self.context.definition, self.context.problem

    def send(self, content, filename="work.py", hidden=True):
        entry = Entry(filename=filename, content=content.encode())
        return grade(self.definition, self.definition.spec, entry, self.context, hidden=hidden)

    def download(self, name):
        content = io.BytesIO(self.preparer.blobs[self.definition.downloads[name]])
        return np.load(content) if name.endswith(".npz") else pd.read_csv(content)

    def explain(self, result):
        return self.definition.kind.explain(self.definition.spec, result)


def patients(rows=900, seed=0):
    """Illness shows in `a`, less clearly in women, and `b` is noise."""
    rng = np.random.default_rng(seed)
    ill, woman = rng.random(rows) < 0.35, rng.random(rows) < 0.4
    return pd.DataFrame(
        {
            "a": rng.normal(ill * np.where(woman, 1.2, 2.6)).round(4),
            "b": rng.normal(size=rows).round(4),
            "sex": np.where(woman, "female", "male"),
            "hospital": rng.choice(list("ABCDEFGHIJ"), rows),
            "y": np.where(ill, "ill", "well"),
        }
    )


PATIENTS = {"positive": "ill", "drop": ["sex", "hospital"]}
IMPORTS = """
import numpy as np, pandas as pd
from sklearn.linear_model import *
from sklearn.model_selection import cross_val_score
from sklearn.tree import *
"""


def fitting(estimator, then=""):
    return f"{IMPORTS}\ndef train(X, y):\n    model = {estimator}.fit(X, y)\n    {then}\n    return model"
