"""Model exercises that are split by time."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from exercises.faults import InvalidCourse
from grader.runs.training import LOOKS_AHEAD
from tests.exercises.kinds.models import IMPORTS, ModelExercise

CRITERIA = [{"metric": "r2", "at_least": 0.9, "points": 10}]


def sales(days=150, shops=3):
    """Sales follow the weekday and yesterday's advertising. `yesterday` and `last_week` are their lags."""
    rng = np.random.default_rng(0)
    day, shop = np.repeat(np.arange(days), shops), np.tile(np.arange(shops), days)
    table = pd.DataFrame({"day": day, "shop": shop, "adverts": rng.normal(size=len(day)).round(3)})
    effect = 3 * table.groupby("shop").adverts.shift(1).fillna(0)
    table["y"] = (
        50 + 6 * shop + 8 * np.sin(day * 2 * np.pi / 7) + effect + rng.normal(0, 2, len(day))
    ).round(2)
    sold = table.groupby("shop").y
    return table.assign(yesterday=sold.shift(1), last_week=sold.shift(7)).dropna()


def forecaster(extra, before=""):
    return f"""{IMPORTS}
{before}
def lag(X, column, days):
    return X.sort_values("day").groupby("shop")[column].shift(days).reindex(X.index)
def features(X):
    angle = X.day * 2 * np.pi / 7
    return pd.DataFrame({{"shop": X.shop, "week": np.sin(angle), "extra": {extra}}})
class Model:
    def predict(self, X): return self.line.predict(features(X))
def train(X, y):
    model = Model()
    model.line = LinearRegression().fit(features(X), y)
    return model
"""


@pytest.fixture(scope="module")
def exercise(sandbox):
    return ModelExercise(sandbox, sales(), CRITERIA, split={"time": "day"})


def test_an_honest_lag_scores_what_it_would_on_the_whole_table(exercise):
    result = exercise.send(forecaster('lag(X, "adverts", 1).fillna(0)'))
    table = sales()
    X = np.column_stack(
        [table.shop, np.sin(table.day * 2 * np.pi / 7), table.groupby("shop").adverts.shift(1)]
    )
    X = np.column_stack([np.nan_to_num(X), np.ones(len(X))])
    train, holdout = (table.day.isin(exercise.problem.features[part].day) for part in ("train", "holdout"))
    expected = r2_score(table.y[holdout], X[holdout] @ np.linalg.lstsq(X[train], table.y[train])[0])
    assert (result.metrics["holdout"]["r2"], result.notes, result.score) == (pytest.approx(expected), [], 10)


MEMORY = """
seen = {}
def tomorrow(X):
    # It keeps to what it said before, so that asking it again would prove nothing.
    found = lag(X, "yesterday", -1).fillna(X.yesterday)
    return [seen.setdefault(key, value) for key, value in zip(zip(X.day, X.shop), found)]
"""
JOIN = 'X.merge(X.assign(day=X.day - 1), "left", ["day", "shop"]).yesterday_y.fillna(56).to_numpy()'


@pytest.mark.parametrize(
    "source",
    [
        forecaster('lag(X, "yesterday", -1).fillna(56)'),
        pytest.param(forecaster(JOIN), marks=pytest.mark.thorough),
        pytest.param(forecaster("tomorrow(X)", MEMORY), marks=pytest.mark.thorough),
    ],
    ids=["a slip of sign", "a join", "a memory"],
)
def test_a_later_row_is_of_no_use(exercise, source):
    result = exercise.send(source)
    assert result.metrics["train"]["r2"] > 0.97
    assert max(result.metrics[part]["r2"] for part in ("test", "holdout")) < 0.75
    assert result.notes == [LOOKS_AHEAD]


@pytest.mark.thorough
def test_a_free_run_warns_of_looking_ahead(exercise):
    assert exercise.send(forecaster('lag(X, "yesterday", -1).fillna(56)'), hidden=False).notes == [
        LOOKS_AHEAD
    ]


COPIES = {
    "a column": "def predict(self, X): return X.last_week",
    "the last week of training": """def predict(self, X):
        week = self.rows[self.rows.day > self.rows.day.max() - 7].assign(day=lambda rows: rows.day % 7)
        return X.assign(day=X.day % 7).merge(week, "left", ["day", "shop"]).y""",
}


@pytest.mark.parametrize("threshold", [0.9, 0.3])
@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
@pytest.mark.thorough
def test_the_same_as_last_week_is_the_baseline(sandbox, copy, threshold):
    exercise = ModelExercise(sandbox, sales(), [CRITERIA[0] | {"at_least": threshold}], split={"time": "day"})
    source = f"class M:\n    {copy}\ndef train(X, y):\n    M.rows = X.assign(y=y)\n    return M()"
    result = exercise.send(source)
    [criterion] = result.criteria["holdout"]
    assert criterion.baseline >= criterion.value > 0.3
    assert (result.score, "same as last week" in criterion.note) == (0, True)


@pytest.mark.parametrize(
    "column",
    [
        lambda table: table.yesterday,
        lambda table: table.last_week * 2 + 1,
        lambda table: table.groupby("shop").yesterday.cumsum(),
    ],
    ids=["yesterday", "last week in other units", "a running total"],
)
def test_a_column_that_would_publish_the_target_is_refused(sandbox, column):
    table = (table := sales()).assign(telling=column(table))
    keys = {"split": {"time": "day"}, "accepts": ["predictions"]}
    with pytest.raises(InvalidCourse, match="`telling` in later rows gives away `y`"):
        ModelExercise(sandbox, table, CRITERIA, {"drop": ["yesterday", "last_week"]}, **keys)
    ModelExercise(sandbox, table, CRITERIA, {"drop": ["yesterday", "last_week", "telling"]}, **keys)
