"""Conventions that hold for every built-in question generator."""

import importlib
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from exercises import generators
from grader.questions import Question

MODULES = [
    importlib.import_module(f"{generators.__name__}.{module.name}")
    for module in pkgutil.iter_modules(generators.__path__)
    if not module.ispkg
]
PUBLIC = {
    f"{module.__name__.rpartition('.')[2]}.{name}": function
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}


def returns(function):
    return inspect.signature(function, eval_str=True).return_annotation


QUESTIONS = [
    name for name, f in PUBLIC.items() if isinstance(returns(f), type) and issubclass(returns(f), Question)
]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_generator_says_what_it_takes_and_makes(name):
    rng, *parameters = inspect.signature(PUBLIC[name]).parameters.values()
    assert rng.name == "rng"
    assert all(p.kind is p.KEYWORD_ONLY and p.annotation is not p.empty for p in parameters)
    assert inspect.getdoc(PUBLIC[name])
    assert name in QUESTIONS or returns(PUBLIC[name]).__name__ == "DataFrame"


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_generator_is_checked_by_the_harness(name):
    tests = importlib.import_module(f"tests.exercises.generators.test_{name.partition('.')[0]}")
    checked = [
        getattr(test, "generator", None) for key, test in vars(tests).items() if key.startswith("test")
    ]
    assert PUBLIC[name] in checked, f"add a test decorated with @checks({name})"


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_misspelt_parameter_is_refused_by_name(name):
    with pytest.raises((TypeError, ValueError), match="mesure"):
        PUBLIC[name](np.random.default_rng(0), mesure="gini")


@pytest.mark.thorough
def test_generators_load_without_django():
    imports = "; ".join(f"import {module.__name__}" for module in MODULES)
    code = f"import sys; sys.modules['django'] = None; {imports}"
    root = Path(generators.__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize(
    "name",
    [
        *("summaries.centre", "summaries.spread", "summaries.mean_with_gaps", "anomalies.outliers"),
        *("preparation.impute", "regression.errors", "big_data.map_and_reduce"),
    ],
)
def test_a_measurement_is_asked_for_in_the_unit_that_the_prompt_names(name):
    question = PUBLIC[name](np.random.default_rng(0))
    parts = getattr(question, "parts", None) or getattr(question, "blanks", {"": question}).values()
    units = [part.unit for part in parts if part.kind == "number" and part.name != "count"]
    assert units and all(unit and unit in question.prompt for unit in units)
