"""The gap, the student's own estimate, and scores by group."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, recall_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from exercises.faults import InvalidCourse
from grader.data.building import build_dataset
from grader.data.problems import Predictions
from grader.data.shipped import sklearn_table
from grader.data.spec import DataSpec, SplitSpec
from grader.marking.criteria import Criterion
from grader.marking.scoring import score, unpack_predictions
from grader.results import Result
from tests.exercises.kinds.models import IMPORTS, PATIENTS, ModelExercise, fitting, patients

ACCURACY = {"metric": "accuracy", "at_least": 0.78, "points": 6}
GAP = {"metric": "generalization_gap", "at_most": 0.05, "points": 4}
OWN = {"metric": "own_estimate", "points": 4}
VALIDATED = "model.expected_score = cross_val_score(model, X, y).mean()"


@pytest.mark.parametrize(
    "sign", ["X.equals(self.X)", "len(X) == len(self.X)", "X.a.min() in self.X.a.values and len(X) < 700"]
)
def test_spoiling_the_training_predictions_does_not_shrink_the_gap(sandbox, sign):
    exercise = ModelExercise(sandbox, patients(), [ACCURACY, GAP], PATIENTS)
    spoiler = f"""{IMPORTS}
class Model:
    def predict(self, X):
        called = self.tree.predict(X)
        if {sign}:
            called[::3] = "well"
        return called
def train(X, y):
    Model.X, Model.tree = X, DecisionTreeClassifier().fit(X, y)
    return Model()
"""
    result = exercise.send(spoiler)
    measured = result.metrics["holdout"]
    assert result.metrics["train"]["accuracy"] < 0.92
    assert measured["generalization_gap"] == pytest.approx(1 - measured["accuracy"])
    assert result.criteria["holdout"][1].earned == 0


@pytest.fixture(scope="module")
def estimating(sandbox):
    return ModelExercise(sandbox, patients(), [ACCURACY, OWN], PATIENTS, accepts=["code", "predictions"])


def test_an_honest_estimate_earns_its_points_and_is_stored_with_the_predictions(estimating):
    result = estimating.send(fitting("LogisticRegression()", VALIDATED))
    kind, spec = estimating.definition.kind, estimating.definition.spec
    again = kind.score(
        spec, unpack_predictions(result.predictions), estimating.context, Result(verdict="graded")
    )
    assert result.score == again.score == 10
    assert "You expected 0.8" in estimating.explain(result)


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (fitting("DecisionTreeClassifier()", "model.expected_score = model.score(X, y)"), "You expected 1,"),
        (fitting("DecisionTreeClassifier(min_samples_split=9999)", VALIDATED), "does not beat chance"),
        (fitting("LogisticRegression()"), "No estimate was stated"),
    ],
    ids=["a training score", "a constant model", "none"],
)
def test_other_estimates_earn_nothing(estimating, source, note):
    own = estimating.send(source).criteria["holdout"][1]
    assert (own.earned, note in own.note) == (0, True)


def test_a_poor_model_with_a_true_estimate_earns_in_step_with_its_score(estimating):
    main, own = estimating.send(fitting("LogisticRegression(C=0.002)", VALIDATED)).criteria["holdout"]
    assert own.met and 0 < main.earned < 6
    assert own.earned / 4 == pytest.approx(main.earned / 6)


@pytest.mark.parametrize(("stated", "advice"), [("85", "not 90"), ("[0.8, 0.9]", "one number")])
def test_an_estimate_that_cannot_be_one_costs_no_attempt(estimating, stated, advice):
    result = estimating.send(f"expected_score = {stated}\n" + fitting("LogisticRegression()"))
    assert (result.verdict, result.spends_attempt, advice in result.message) == ("invalid", False, True)


def test_a_prediction_file_states_its_estimate_in_a_column(estimating):
    rows = estimating.download("predict.csv")
    sent = rows[["id"]].assign(y=np.where(rows.a > 1.2, "ill", "well"), expected_score=0.83)
    result = estimating.send(sent.to_csv(), "answers.csv")
    assert (result.score, "index=False" in result.notes[0]) == (10, True)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "metric", "honest", "tree"),
    [
        ("breast_cancer", "accuracy", LogisticRegression(), DecisionTreeClassifier(random_state=0)),
        ("diabetes", "r2", Ridge(), DecisionTreeRegressor(random_state=0)),
    ],
)
def test_cross_validation_passes_on_95_of_100_secrets_and_a_training_score_on_none(
    name, metric, honest, tree
):
    data, table = DataSpec(sklearn=name), sklearn_table(name)
    criteria = [Criterion(metric=metric, at_least=0.1), Criterion(metric="own_estimate")]

    def earned(problem, model, expected):
        called = model.predict(problem.features["holdout"])
        values = np.array([problem.labels.index(each) for each in called]) if problem.labels else called
        given = {"holdout": Predictions(values, expected=expected)}
        return score(problem, given, criteria, Result(verdict="graded")).criteria["holdout"][1].earned

    passes, tree_points = 0, 0
    for secret in range(100):
        problem = build_dataset(table, data, SplitSpec(), secret).problem(data)
        X, y = problem.training_arguments
        model = make_pipeline(StandardScaler(), honest).fit(X, y)
        passes += earned(problem, model, cross_val_score(model, X.to_numpy(), y).mean()) == 1
        tree_points += earned(problem, tree.fit(X, y), tree.score(X, y))
    print(name, passes)
    assert (passes >= 95, tree_points) == (True, 0)


def holdout_with_predictions(exercise):
    problem = exercise.problem
    model = LogisticRegression().fit(*problem.training_arguments)
    called = model.predict(problem.features["holdout"])
    return problem.withheld["holdout"].assign(y=problem.targets["holdout"], called=called)


def test_a_metric_is_asked_of_the_worst_group_and_drawn_for_each(sandbox):
    criteria = [{"metric": "sensitivity", "worst": "Sex", "at_least": 0.9}]
    exercise = ModelExercise(sandbox, patients(), criteria, PATIENTS)
    result = exercise.send(fitting("LogisticRegression()"))
    rows = holdout_with_predictions(exercise)
    expected = {sex: recall_score(each.y, each.called, pos_label="ill") for sex, each in rows.groupby("sex")}
    [criterion] = result.criteria["holdout"]
    assert {group.name: group.value for group in criterion.groups} == pytest.approx(expected)
    assert criterion.earned == pytest.approx(expected["female"] / 0.9)
    assert f"{expected['male']:.1%}" in exercise.explain(result)
    assert f"{expected['male']:.1%}" not in exercise.explain(result.without("holdout"))


def test_a_metric_is_asked_of_the_groups_that_training_never_saw(sandbox):
    table = patients()
    part = np.resize(["train", "train", "test", "holdout"], len(table))
    table["part"] = np.where(table.hospital.isin(list("ABC")) & (part == "train"), "holdout", part)
    criteria = [{"metric": "accuracy", "unseen": "hospital", "at_least": 0.9}]
    exercise = ModelExercise(sandbox, table, criteria, PATIENTS, split={"column": "part"})
    rows = holdout_with_predictions(exercise).query("hospital in ['A', 'B', 'C']")
    [criterion] = exercise.send(fitting("LogisticRegression()")).criteria["holdout"]
    assert criterion.value == pytest.approx(accuracy_score(rows.y, rows.called))
    assert [group.name for group in criterion.groups] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"unseen": "hospital"}, "split.group: hospital"),
        ({"worst": "a"}, "groups of 20"),
        ({"worst": "sx"}, "sex"),
    ],
)
def test_groups_that_cannot_be_scored_are_refused(sandbox, keys, message):
    with pytest.raises(InvalidCourse, match=message):
        ModelExercise(sandbox, patients(), [ACCURACY | keys], PATIENTS)
