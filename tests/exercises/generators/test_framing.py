import re

from exercises.generators import framing
from tests.exercises.generators.harness import checks, table

CUES = {
    "Classification": "each marked as",
    "Regression": "to estimate",
    "Forecasting": "each of the last",
    "Clustering": "subtypes|similar",
    "Association": "tend to",
    "Anomaly detection": "least like|out of the ordinary|unusual",
    "Network analysis": "connects",
}


@checks(framing.name_the_task)
def test_name_the_task(shown):
    (task,) = (name for name, cue in CUES.items() if re.search(cue, shown.prompt))
    return task


@checks(framing.read_the_table)
def test_read_the_table(shown):
    header, *rows = table(shown.prompt)
    target = shown.prompt.split("**")[1]
    task = "regression"
    if listed := re.search(r"one of these: (.*)\.", shown.prompt):
        classes = listed[1].split(", ")
        assert {row[header.index(target)] for row in rows} <= set(classes)
        task = "binary classification" if len(classes) == 2 else "multiclass classification"
    return {"features": len(set(header) - {target, "Record no."}), "task": task}
