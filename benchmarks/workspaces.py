"""What an exercise's packages and files cost its own jobs, and the jobs of other exercises."""

import os

from benchmarks.measuring import Row, typical
from exercises.context import new_sandbox
from grader.runs.programs import script
from grader.runs.snippets import run_snippet

FILE_MB = int(os.environ.get("BENCHMARK_FILE_MB", 200))
TIMES = int(os.environ.get("BENCHMARK_TIMES", 31))
PACKAGES = "seaborn, statsmodels.api, xgboost, lightgbm, imblearn, tqdm"
SMALL_MODEL = """
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier
model = DecisionTreeClassifier().fit(*load_iris(return_X_y=True))
"""


def job(sandbox, code, times=TIMES):
    def once():
        result = run_snippet(sandbox, script("work.py", code))
        assert result.verdict == "graded", result.message

    return typical(once, times, pause=0.03)


def run():
    with new_sandbox() as sandbox:
        alone = job(sandbox, SMALL_MODEL)
        warm, importing = sandbox.using(imports=PACKAGES.split(", ")), f"import {PACKAGES}"
        cold = job(sandbox, importing, times=3)
        yield Row(
            "Importing six more packages", job(warm, importing), floor=cold, floor_name="cold", faster=20
        )
        beside = job(sandbox, SMALL_MODEL)
        yield Row(
            "A small model beside those packages", beside, floor=alone, floor_name="before", at_most=1.2
        )
        given = sandbox.using(files={"data/large.bin": "large"}, read=lambda _: bytes(FILE_MB << 20))
        taken = job(given, f"open('data/large.bin', 'rb').read(10)\n{SMALL_MODEL}")
        yield Row(
            f"A small model with {FILE_MB} MB of files", taken, floor=alone, floor_name="none", at_most=1.3
        )
