import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.grader.escapes import on_hidden_rows
from tests.grader.running import PROBLEM, SIZES, model, problem

IMPORTS = """
import numpy as np, pandas as pd
from sklearn.base import *
from sklearn.cluster import KMeans
from sklearn.ensemble import *
from sklearn.linear_model import *
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import *
from sklearn.svm import LinearSVC

class OnlyK(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None): return self
    def transform(self, X): return X[["k"]]
    def __sklearn_is_fitted__(self): return True
"""


def fitting(estimator):
    return f"{IMPORTS}\ndef train(X, y):\n    return {estimator}.fit(X, y)"


def predicting(expression, more=""):
    methods = f"    def predict(self, X): return {expression}\n    {more}"
    return f"{IMPORTS}\nclass M:\n{methods}\ntrain = lambda X, y: M()"


def assert_right(outcome, task=PROBLEM):
    result, predictions = outcome
    assert (result.verdict, result.message, result.spends_attempt) == ("graded", "", True)
    for part in SIZES:
        assert predictions[part].values.tolist() == task.features[part]["k"].tolist()


@pytest.mark.parametrize(
    "estimator",
    [
        "RandomForestClassifier(5, max_features=None, n_jobs=-1)",
        "RandomForestClassifier(5, max_features=None, n_jobs=4)",
        "GridSearchCV(LogisticRegression(), {'C': [10, 100]}, cv=2, n_jobs=-1)",
        "make_pipeline(OnlyK(), KNeighborsClassifier(algorithm='brute', n_jobs=-1))",
        "make_pipeline(OnlyK(), KMeans(2), LogisticRegression())",
        "GradientBoostingClassifier(n_estimators=5)",
        "HistGradientBoostingClassifier(max_iter=5)",
    ],
)
def test_the_usual_estimators_work_without_a_warning(sandbox, estimator):
    assert_right(outcome := model(sandbox, fitting(estimator)))
    assert outcome[0].output == ""


def test_a_notebook_finds_its_training_file_and_shows_its_figure(sandbox):
    cells = [
        "import pandas as pd, matplotlib.pyplot as plt\ndata = pd.read_csv('train.csv')\nprint(data.shape)",
        "data.a.hist()\nplt.show()",
        fitting("LogisticRegression()"),
    ]
    result, predictions = model(sandbox, cells, hidden=False)
    assert (result.output, len(result.figures), result.notes) == ("(60, 3)\n", 1, [])
    assert (list(predictions), result.spends_attempt, result.score) == (["train"], False, None)


@pytest.mark.parametrize(
    "expression",
    [
        "list(1 - X.k)",
        "1.0 - X.k",
        "X.k == 0",
        "1 - X[['k']]",
        "(1 - X.k).astype(str)",
        "(1 - k for k in X.pop('k'))",
    ],
)
def test_predictions_are_read_in_any_reasonable_form(sandbox, expression):
    assert_right(model(sandbox, predicting(expression), task := problem((1, 0))), task)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def train(X, y): ...", "train returned None"),
        ("def train(X, y): return y", "predict method"),
        (predicting("X.k * 0.5 + 0.2"), "look like probabilities"),
        (predicting("np.ones((len(X), 2)) / 2"), "look like probabilities"),
        (predicting("X.k"), "as the data spells them: 'yes', 'no'"),
        (predicting("['yes']"), "given 60 rows"),
        (predicting("None"), "predict returned None"),
    ],
    ids=range(7),
)
def test_unusable_predictions_are_explained_and_cost_nothing(sandbox, source, cause):
    result, predictions = model(sandbox, source)
    assert (result.verdict, result.spends_attempt, predictions) == ("invalid", False, {})
    assert cause in result.message


def test_a_traceback_shows_only_the_students_frames(sandbox):
    result, _ = model(sandbox, fitting("LogisticRegression(C=-1)"))
    assert (result.verdict, result.spends_attempt, result.message.count("File ")) == ("error", False, 1)
    assert "return LogisticRegression(C=-1).fit(X, y)" in result.message


@pytest.mark.parametrize("labels", [("yes", "no"), (0, 1), ("c", "a", "b")])
def test_scores_come_in_the_order_of_the_labels(sandbox, labels):
    task = problem(labels)
    fitted = LogisticRegression().fit(task.features["train"], task.targets["train"])
    order = [list(fitted.classes_).index(label) for label in labels]
    _, predictions = model(sandbox, fitting("LogisticRegression()"), task, scores="probabilities")
    assert predictions["holdout"].scores == pytest.approx(
        fitted.predict_proba(task.features["holdout"])[:, order]
    )
    _, predictions = model(sandbox, fitting("LinearSVC()"), task, scores="ranking")
    assert predictions["test"].scores.argmax(axis=1).tolist() == predictions["test"].values.tolist()


def test_a_lone_column_of_probabilities_is_for_the_positive_class(sandbox):
    source = predicting("['no'] * len(X)", "def predict_proba(self, X): return [0.9] * len(X)")
    assert model(sandbox, source, scores="probabilities")[1]["test"].scores[0] == pytest.approx([0.9, 0.1])


def test_a_model_without_probabilities_is_told_that_it_needs_them(sandbox):
    assert "needs predict_proba" in model(sandbox, fitting("LinearSVC()"), scores="probabilities")[0].message


def test_regression_returns_quantities_and_refuses_gaps(sandbox):
    task = problem(())
    _, predictions = model(sandbox, fitting("LinearRegression()"), task)
    assert predictions["test"].values == pytest.approx(task.targets["test"].to_numpy())
    assert "missing (NaN)" in model(sandbox, predicting("X.a * np.nan"), task)[0].message


def coloured(odd_part):
    return problem(
        extra=lambda part: {"colour": ["red"] * (SIZES[part] - 1) + ["mauve" if part == odd_part else "red"]}
    )


BY_COLOUR = predicting("[{'red': ['yes', 'no']}[c][k] for c, k in zip(X.colour, X.k)]")


def test_a_failure_on_test_rows_spends_the_attempt_and_gives_fixed_advice(sandbox):
    result, _ = model(sandbox, BY_COLOUR, coloured("test"))
    assert (result.verdict, result.spends_attempt) == ("error", True)
    assert "KeyError" in result.message
    assert "category" in result.message
    assert "mauve" not in result.message


def test_a_holdout_row_that_cannot_be_predicted_loses_only_itself(sandbox):
    result, predictions = model(sandbox, BY_COLOUR, task := coloured("holdout"))
    assert (result.verdict, result.message) == ("graded", "")
    assert predictions["holdout"].values.tolist() == [*task.features["holdout"]["k"][:-1], -1]


@pytest.mark.parametrize("action", ["os._exit(0)", "while True: pass"])
def test_dying_on_the_holdout_changes_no_verdict(sandbox, action):
    result, predictions = model(sandbox, on_hidden_rows(action, 3), cpu_seconds=0.2)
    assert result == model(sandbox, on_hidden_rows("pass"))[0]
    assert set(predictions["holdout"].values) == {-1}


def test_the_same_code_draws_the_same_random_numbers(sandbox):
    draws = "random.random(), np.random.rand(), *(np.random.default_rng().random() for _ in 'ab')"
    source = f"import random, numpy as np\nprint({draws}, hash('a'))\n" + predicting(
        "np.random.choice(['yes', 'no'], len(X))"
    )
    (first, one), (second, other) = model(sandbox, source), model(sandbox, source)
    assert first.output == second.output
    assert len(set(first.output.split())) == 5
    assert np.array_equal(one["holdout"].values, other["holdout"].values)


@pytest.mark.thorough
def test_large_data_does_not_use_up_the_students_memory(sandbox):
    task = problem(extra=lambda part: {"text": [f"{n}{'x' * 500_000}" for n in range(SIZES[part])]})
    source = predicting("np.array(['yes', 'no'])[X.k]") + "\nheld = bytearray(50 << 20)"
    assert_right(model(sandbox, source, task, memory_mb=64), task)


@pytest.mark.parametrize("exploring", ["while search(data): pass", "held = bytearray(10**10)", "os._exit(0)"])
def test_an_exploring_cell_that_train_does_not_need_never_costs_the_submission(sandbox, exploring):
    cells = [
        "import os, pandas as pd\ndata = pd.read_csv('train.csv')\nsearch = len\noptions = {}",
        exploring,
        "options['C'] = len(data)",
        fitting("LogisticRegression(**options)"),
    ]
    assert_right(outcome := model(sandbox, cells, cpu_seconds=0.3))
    assert "cell 2" in outcome[0].notes[1]


@pytest.mark.thorough
def test_a_slow_cell_that_train_needs_is_a_timeout(sandbox):
    cells = ["C = 1\nwhile C: C += 1", fitting("LogisticRegression(C=C)")]
    assert model(sandbox, cells, cpu_seconds=0.1)[0].verdict == "timeout"


def test_a_scaler_that_was_left_outside_the_model_is_named(sandbox):
    task = problem(extra=lambda part: {"large": 1e4 + np.arange(SIZES[part]) % 7})
    outside = (
        f"{IMPORTS}\ntrain = lambda X, y: KNeighborsClassifier().fit(StandardScaler().fit_transform(X), y)"
    )
    assert "scaler left outside" in model(sandbox, outside, task)[0].notes[0]
    assert model(sandbox, fitting("make_pipeline(StandardScaler(), LinearSVC())"), task)[0].notes == []


@pytest.mark.parametrize("wrapped", ["{}", "GridSearchCV(make_pipeline(OnlyK(), {}), dict(), cv=2)"])
def test_scores_for_pairs_of_classes_are_not_taken_for_scores_of_classes(sandbox, wrapped):
    source = "from sklearn.svm import SVC\n" + fitting(wrapped.format("SVC(decision_function_shape='ovo')"))
    _, predictions = model(sandbox, source, task := problem(("c", "a", "b")), scores="ranking")
    assert predictions["test"].scores.argmax(axis=1).tolist() == task.features["test"]["k"].tolist()
