"""The course of a deadline night, and what its students send."""

import json

from tests.courses.notebooks import example_notebook

HOME = "/courses/night/"
WORK = f"{HOME}assignments/work/exercises"
LOOP_SECONDS = 30
MODEL = """kind: model
title: Tumours
prompt: Train.
data: {sklearn: breast_cancer, positive: malignant}
criteria: [{metric: accuracy, at_least: 0.9}]
"""
DOUBLE = "def double(x):\n    return 2 * x\n"
QUESTION = "kind: choice\ntitle: Which fits\ngenerator: classifiers.which_fits\n"
ENDLESS = "while True:\n    pass\n"
_NEVER_TRAINED = "def train(X, y):\n    while True:\n        pass\n"
_CASES = [{"args": [1], "visible": True}, {"args": [2]}]
_FOREST = "RandomForestClassifier(20)"
_GRID = "GridSearchCV(DecisionTreeClassifier(), {'max_depth': [2, 4, 8]}, cv=3)"
# It fits again and again until it has used so much CPU time, which is then the same on any machine.
_FITTING = """import time
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

def train(X, y):
    until = time.process_time() + {seconds}
    while True:
        model = {model}.fit(X, y)
        if time.process_time() > until:
            return model
"""


def course(loop_seconds):
    limits = f"limits: {{cpu_seconds: {loop_seconds}}}\n"
    function = {"kind": "function", "title": "Double", "prompt": "Double it.", "function": "double"}
    return {
        "course.yaml": """slug: night
title: Night
assignments:
  - {slug: work, title: Work, exercises: [model, loop, tree, bikes, double]}
  - {slug: exam, kind: exam, title: Exam, minutes: 60, exercises: [fits]}
""",
        "exercises/model/exercise.yaml": MODEL,
        "exercises/loop/exercise.yaml": MODEL + limits,
        "exercises/tree/exercise.yaml": MODEL,
        "exercises/double/exercise.yaml": json.dumps(function | {"cases": _CASES}),
        "exercises/double/solution.py": DOUBLE,
        "exercises/fits/exercise.yaml": QUESTION,
        **example_notebook.files(),
    }


def busy_for(seconds):
    return f"from time import process_time as cpu\nuntil = cpu() + {seconds}\nwhile cpu() < until: pass\n"


def submissions(students, longest, loop_seconds):
    """Return each student's exercise, file, its name and the CPU seconds that it needs, the longest first.

    One in ten never ends. The others take from 2 s to `longest`, and are forests, grid searches and notebooks
    in turn. With the longest first, no slot idles while one last long job runs.
    """
    loops = [("loop", _NEVER_TRAINED, "loop.py", loop_seconds)] * max(1, students // 10)
    sent, count = [], students - len(loops)
    for number in range(count):
        seconds = longest - (longest - 2) * number / max(1, count - 1)
        source = _FITTING.format(seconds=seconds, model=_GRID if number % 3 == 1 else _FOREST)
        if number % 3 < 2:
            sent.append(("model", source, "model.py", seconds))
        else:
            rows = "import numpy as np\nX = np.random.rand(400, 20)\ntrain(X, X[:, 0] > 0.5)"
            answer = f"{source}\n{rows}\n{example_notebook.MEAN}"
            notebook = example_notebook.filled_in(example_notebook.source(), mean=answer)
            sent.append(("bikes", notebook, "bikes.ipynb", seconds))
    return loops + sent
