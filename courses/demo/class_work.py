"""A simulated class, whose work is handed in and graded like anyone's."""

import json
from collections.abc import Iterator
from itertools import cycle

from django.contrib.auth.hashers import make_password
from django.db import transaction

from courses.assignments.attempts import submit
from courses.marks.work import open_work
from courses.models import Course, Member, User
from courses.policy.student_state import StudentState
from courses.spec.bundled import BUNDLED
from exercises.kinds import Entry

SIZE = 8
_MODEL = """from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.{module} import {name}


def train(X, y):
    numbers = make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")
    return make_pipeline(make_column_transformer(numbers), {name}({settings})).fit(X, y)
"""
_CLASSIFIERS = [
    ("tree", "DecisionTreeClassifier", "max_depth=2"),
    ("linear_model", "LogisticRegression", "C=0.001"),
    ("linear_model", "LogisticRegression", "class_weight='balanced'"),
    ("naive_bayes", "GaussianNB", ""),
    ("ensemble", "RandomForestClassifier", "n_estimators=10, min_samples_leaf=5"),
    ("tree", "DecisionTreeClassifier", "max_depth=8"),
    ("discriminant_analysis", "LinearDiscriminantAnalysis", ""),
    ("tree", "DecisionTreeClassifier", ""),
]
_REPORTS = [
    "A missed case costs eight needless referrals, so we refer above $1 / (1 + 8) \\approx 0.11$. "
    "The photograph tells nothing through a cataract, and those patients need another test.",
    "Our forest is right on nearly every row that it was fitted on, so the service should use it. "
    "We refer a patient whose probability is above $0.5$.",
    "Referring everyone costs less than referring nobody, and our logistic model costs less than either in "
    "cross-validation. We filled the gaps in `urine_albumin` with the median, inside the pipeline.",
]


def _models() -> Iterator[Entry]:
    for module, name, settings in _CLASSIFIERS:
        source = _MODEL.format(module=module, name=name, settings=settings)
        yield Entry(filename="model.py", content=source.encode())


def _reports() -> Iterator[Entry]:
    for text in _REPORTS:
        cell = {"cell_type": "markdown", "metadata": {}, "source": f"# A simulated report\n\n{text}"}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        yield Entry(filename="report.ipynb", content=json.dumps(notebook).encode())


def _authors_files(exercise: str, *patterns: str) -> Iterator[Entry]:
    for pattern in patterns:
        for path in sorted((BUNDLED / "exercises" / exercise).glob(pattern)):
            yield Entry(filename=path.name, content=path.read_bytes())


def _handed_in() -> dict[str, Iterator[Entry]]:
    """Return the files that the students send to each exercise, which they take in turn."""
    return {
        "malignant-or-benign": _models(),
        "ten-year-heart-disease": _models(),
        "summarise-a-frame": _authors_files("summarise-a-frame", "solution.py", "wrong/*.py"),
        "write-gini": _authors_files("write-gini", "solution.py", "wrong/*.py", "solution.py"),
        "messy-table-notebook": _authors_files("messy-table-notebook", "*.ipynb"),
        "eye-screening-report": _reports(),
    }


@transaction.atomic
def add_class(course: Course) -> None:
    """Enrol the simulated students and queue their work, unless that has been done."""
    usernames = [f"demo-classmate-{number}" for number in range(1, SIZE + 1)]
    if User.objects.filter(username__in=usernames).exists():
        return
    files = {exercise: cycle(entries) for exercise, entries in _handed_in().items()}
    for number, username in enumerate(usernames, 1):
        user = User.objects.create(
            username=username, name=f"Demo Classmate {number}", password=make_password(None)
        )
        state = StudentState(Member.objects.create(course=course, user=user))
        for item in state.outline.items.values():
            if item.exercise.slug in files:
                submit(state, open_work(state.member, item.exercise, item), next(files[item.exercise.slug]))
