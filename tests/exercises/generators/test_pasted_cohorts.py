"""The generators' source is public, so rows from a pasted one must be no substitute for a site's own."""

import importlib

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from courses.spec.bundled import BUNDLED
from exercises.kinds.model import ModelTask
from grader.data.building import build_dataset
from grader.data.problems import Predictions
from grader.inside.training import Predictor
from grader.marking.scoring import score, scores_needed
from grader.results import Result

NAMES = """
causes-of-anaemia prostate-screening sepsis-on-arrival-model readmission-model patient-messages-model
ten-year-heart-disease diabetes-progression-model kidney-injury-model infection-by-neighbours falls-tree-model
tumour-tree iron-overload-model
"""
SITES = 2


@pytest.mark.thorough
@pytest.mark.parametrize("name", NAMES.split())
def test_the_solution_does_worse_on_other_sites_rows(name):
    folder = BUNDLED / "exercises" / name
    keys = YAML(typ="safe").load(folder / "exercise.yaml")
    task = ModelTask(**{key: value for key, value in keys.items() if key in ModelTask.model_fields})
    module, function = task.data.generator.split(".")
    generate = getattr(importlib.import_module(f"exercises.generators.{module}"), function)
    exec((folder / "solution.py").read_text(), solution := {})

    def site(seed):
        table = generate(np.random.default_rng(seed), **task.data.parameters)
        return build_dataset(table, task.data, task.split, seed).problem(task.data)

    def outcome(problem, X, y):
        model = solution["train"](X, y)
        table = Predictor(problem.labels, scores_needed(task.criteria), model=model).table(
            problem.features["holdout"]
        )
        values = table[:, 0].astype(int) if problem.labels else table[:, 0]
        given = {"holdout": Predictions(values, table[:, 1:] if table.shape[1] > 1 else None)}
        result = score(problem, given, task.criteria, Result(verdict="graded"))
        main = "r2" if not problem.labels else "auc" if table.shape[1] > 1 else "balanced_accuracy"
        asked = [each for each in result.criteria["holdout"] if each.value is not None]
        return round(result.metrics["holdout"][main], 3), all(each.met for each in asked)

    others = [site(seed).training_arguments for seed in range(100, 104)]
    X, y = (pd.concat(each, ignore_index=True) for each in zip(*others, strict=True))
    for problem in map(site, range(SITES)):
        (honest, meets_all), (pasted, _) = (
            outcome(problem, *problem.training_arguments),
            outcome(problem, X, y),
        )
        assert meets_all and honest > pasted + 0.01
