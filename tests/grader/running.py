"""Short ways to run source text in the sandbox."""

import json
import textwrap

import numpy as np
import pandas as pd
import psutil

from grader.data.problems import Problem
from grader.runs.programs import read_program
from grader.runs.snippets import run_snippet
from grader.runs.training import run_model
from grader.schema import Limits

SIZES = {"train": 60, "test": 20, "holdout": 16}


def program(source):
    """Return a script or, given a list, a notebook with those cells."""
    if isinstance(source, str):
        return read_program("work.py", textwrap.dedent(source).lstrip("\n").encode())
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in source]
    return read_program("work.ipynb", json.dumps({"cells": cells, "nbformat": 4}).encode())


def problem(labels=("yes", "no"), extra=None):
    """Return a problem whose label is the one at position `k`, or whose target is 2a if there are no labels.

    `extra(part)` adds columns.
    """
    rng = np.random.default_rng(0)
    features, targets = {}, {}
    for part, size in SIZES.items():
        k = rng.permutation(size) % (len(labels) or 2)
        features[part] = pd.DataFrame({"a": rng.normal(size=size), "k": k, **(extra(part) if extra else {})})
        values = [labels[position] for position in k] if labels else 2 * features[part]["a"]
        targets[part] = pd.Series(values, name="target")
    task = {0: "regression", 2: "binary"}.get(len(labels), "multiclass")
    return Problem(task, "target", tuple(labels), features, targets)


PROBLEM = problem()


def model(sandbox, source, problem=PROBLEM, scores="none", hidden=True, **limits):
    return run_model(sandbox, program(source), problem, Limits(**limits), scores=scores, hidden=hidden)


def snippet(sandbox, source, **limits):
    return run_snippet(sandbox, program(source), Limits(**limits))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
