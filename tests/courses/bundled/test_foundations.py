"""Figures that the first four lessons state, held against the code that students are marked by."""

import runpy
import shutil

import numpy as np
import pandas as pd
import pytest

from courses.publishing.local_grading import Trial
from courses.spec.bundled import BUNDLED
from exercises.context import new_sandbox


def defined_in(path, name):
    return runpy.run_path(str(BUNDLED / path))[name]


def test_one_of_the_two_matching_appointments_was_kept():
    probability = defined_in("exercises/probability-by-counting/solution.py", "probability")
    rows = [
        ("1pm", 5, "yes"),
        ("2pm", 10, "yes"),
        ("10am", 20, "no"),
        ("11am", 10, "no"),
        ("2pm", 10, "no"),
        ("2pm", 5, "yes"),
    ]
    table = pd.DataFrame(rows, columns=["time", "fee", "came"])
    assert probability(table, {"came": "yes"}, {"time": "2pm", "fee": 10}) == 0.5


def test_the_median_of_an_even_count_is_the_mean_of_the_middle_two():
    summarise = defined_in("exercises/summarise-a-frame/solution.py", "summarise")
    assert summarise(pd.DataFrame({"days": [9, 2, 41, 4, 3, 6]}))["days"]["median"] == 5


def test_the_lesson_counts_class_zero_of_the_wisconsin_data_as_malignant():
    values = defined_in("lessons/looking-at-data.py", "generate")(np.random.default_rng(0)).values
    assert (values["rows"], values["malignant"], values["benign"]) == ("569", "212", "357")


@pytest.mark.thorough
def test_sensitivity_in_the_tumour_exercise_is_about_the_212_malignant_samples(tmp_path):
    exercise = shutil.copytree(BUNDLED / "exercises/malignant-or-benign", tmp_path / "exercises/tumours")
    (tmp_path / "course.yaml").touch()
    with new_sandbox() as sandbox:
        result = Trial(exercise, sandbox, "a secret").file(
            "starter.py", (exercise / "starter.py").read_bytes()
        )
    assert result.labels == ["malignant", "benign"]
    assert sum(result.rows.values()) == 569
    assert sum(sum(matrix[0]) for matrix in result.matrices.values()) == 212
    caught, missed = result.matrices["test"][0]
    assert caught + missed == 53
    assert result.metrics["test"]["sensitivity"] == caught / 53
