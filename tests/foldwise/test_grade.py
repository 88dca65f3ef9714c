"""`foldwise grade`, and the sample course that every release must load and grade."""

import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from courses.publishing.commit import publish
from exercises.folders import on_disk
from exercises.submissions import stored_dataset
from foldwise.cli import main
from tests.cast import Person
from tests.courses.example import EXAMPLE
from tests.sites import Site


@pytest.mark.thorough
def test_grade_prints_one_result_a_line_with_the_holdout_and_needs_no_site(samples, tmp_path):
    exercise, site = samples / "course/exercises/tumour-model", Site(tmp_path)
    files = [exercise / name for name in ("solution.py", "wrong/always_malignant.py", "starter.py")]
    solution, constant, starter = map(
        json.loads, site.run("grade", exercise, *files, "--json").stdout.splitlines()
    )
    assert (solution["score"], constant["score"], starter["score"]) == (10, 0, 0)
    assert constant["metrics"]["holdout"]["sensitivity"] == 1
    assert starter["verdict"] != "graded"
    assert not site.data.exists()


def test_grade_explains_itself_in_words_and_names_a_folder_that_is_no_exercise(tmp_path):
    shown = CliRunner().invoke(main, ["grade", str(EXAMPLE / "exercises/gini-by-hand"), "--answer", "0.918"])
    assert (shown.exit_code, "entropy for Gini" in shown.output) == (0, True)
    refused = CliRunner().invoke(main, ["grade", str(tmp_path), "--answer", "1"])
    assert (refused.exit_code, "course.yaml" in refused.output) == (1, True)


@pytest.fixture
def sampler(db, samples, sandbox):
    return Person("sampler", publish(on_disk(samples / "course"), sandbox))


def test_the_sample_courses_metrics_equal_scikit_learns_on_the_same_rows(samples, sampler, graded, at):
    source = (samples / "course/exercises/tumour-model/solution.py").read_text()
    number = graded(sampler, "trees/tumour-model", source)["id"]
    at("2099-02-02 00:00")
    result = sampler.result(number)

    definition = sampler.course.exercises.get(slug="tumour-model").definition
    problem = stored_dataset(definition.dataset).problem(definition.spec.data)
    download = sampler.client.get(sampler.url("trees/tumour-model") + "files/train.csv").content
    train = pd.read_csv(io.BytesIO(download))
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(
        train.drop(columns="diagnosis"), train["diagnosis"]
    )
    for part, actual in problem.targets.items():
        called = model.predict(problem.features[part])
        expected = {
            "accuracy": metrics.accuracy_score(actual, called),
            "sensitivity": metrics.recall_score(actual, called, pos_label="M"),
            "specificity": metrics.recall_score(actual, called, pos_label="B"),
            "f1": metrics.f1_score(actual, called, pos_label="M"),
        }
        assert {name: result["metrics"][part][name] for name in expected} == pytest.approx(expected)
        assert (
            result["matrices"][part] == metrics.confusion_matrix(actual, called, labels=["M", "B"]).tolist()
        )


def test_the_sample_courses_function_and_prediction_file_are_graded(samples, sampler, graded):
    wrong = (samples / "course/exercises/gini-function/wrong/two_classes_only.py").read_text()
    assert graded(sampler, "trees/gini-function", wrong)["score"] == 7
    rows = pd.read_csv(samples / "course/datasets/screening.csv").query("part != 'train'")
    result = graded(sampler, "cup/screening-model", rows[["id", "status"]].to_csv(index=False), "answers.csv")
    assert (result["metrics"]["test"]["accuracy"], result["score"]) == (1, None)
