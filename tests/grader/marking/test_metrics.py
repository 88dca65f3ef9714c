import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as reference

from grader.marking.metrics import DERIVED, METRICS
from grader.marking.outcomes import Outcomes

SEEDS = st.integers(0, 10**6)


def classified(seed, classes, rows=30):
    rng = np.random.default_rng(seed)
    actual = np.append(np.arange(classes), rng.integers(0, classes, rows - classes))
    # Small whole numbers, so that scores tie.
    weights = rng.integers(1, 5, (rows, classes)) + 2 * np.eye(classes)[actual] * rng.integers(
        0, 2, (rows, 1)
    )
    scores = weights / weights.sum(axis=1, keepdims=True)
    return Outcomes(actual, scores.argmax(axis=1), classes, scores)


def measured(seed, rows=30):
    rng = np.random.default_rng(seed)
    actual = rng.normal(50, 10, rows)
    return Outcomes(actual, actual + rng.normal(1, 5, rows))


def values(outcomes):
    task = "multiclass" if outcomes.classes else "regression"
    return {
        name: each.value(outcomes)
        for name, each in METRICS.items()
        if task in each.tasks and name not in DERIVED
    }


@settings(max_examples=25)
@given(SEEDS, st.integers(2, 4))
def test_classification_metrics_equal_scikit_learns(seed, classes):
    outcomes = classified(seed, classes)
    actual, predicted, scores = outcomes.actual, outcomes.predicted, outcomes.scores
    focus = [0] if classes == 2 else list(range(classes))
    precision, recall, f1, _ = reference.precision_recall_fscore_support(
        actual, predicted, labels=focus, average="macro", zero_division=0
    )
    npv, specificity = np.mean(
        [
            reference.precision_recall_fscore_support(
                actual != index, predicted != index, average="binary", zero_division=0
            )[:2]
            for index in focus
        ],
        axis=0,
    )
    own = np.eye(classes)[actual][:, focus]
    assert values(outcomes) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(actual, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(actual, predicted),
            "sensitivity": recall,
            "specificity": specificity,
            "false_positive_rate": 1 - specificity,
            "precision": precision,
            "npv": npv,
            "f1": f1,
            "mcc": reference.matthews_corrcoef(actual, predicted),
            "auc": reference.roc_auc_score(own, scores[:, focus]),
            "average_precision": reference.average_precision_score(own, scores[:, focus]),
            "log_loss": reference.log_loss(actual, scores),
            "brier": reference.brier_score_loss(actual, scores),
        }
    )


@settings(max_examples=25)
@given(SEEDS)
def test_regression_metrics_equal_scikit_learns(seed):
    outcomes = measured(seed)
    pair = outcomes.actual, outcomes.predicted
    assert values(outcomes) == pytest.approx(
        {
            "mae": reference.mean_absolute_error(*pair),
            "rmse": reference.root_mean_squared_error(*pair),
            "r2": reference.r2_score(*pair),
        }
    )


def test_a_proportion_has_wilsons_interval():
    outcomes = Outcomes(np.repeat([0, 0, 1, 1], [10, 3, 2, 12]), np.repeat([0, 1, 0, 1], [10, 3, 2, 12]), 2)
    expected = (10 / 13, *binomtest(10, 13).proportion_ci(method="wilson"))
    assert METRICS["sensitivity"].estimate(outcomes) == pytest.approx(expected)


def test_the_interval_of_auc_rests_on_delongs_variance():
    outcomes = classified(0, 2, 2000)
    ill, well = (outcomes.scores[outcomes.actual == index, 0] for index in (0, 1))
    pairs = (np.sign(ill[:, None] - well) + 1) / 2
    error = math.sqrt(pairs.mean(axis=1).var(ddof=1) / len(ill) + pairs.mean(axis=0).var(ddof=1) / len(well))
    _, low, high = METRICS["auc"].estimate(outcomes)
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.01)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_intervals_cover_the_truth_about_95_times_in_100(classes):
    population = classified(1, classes, 30_000) if classes else measured(1, 30_000)
    rng = np.random.default_rng(0)
    draws = [population.take(rng.integers(0, 30_000, 150)) for _ in range(300)]
    for name, truth in values(population).items():
        estimates = [METRICS[name].estimate(draw) for draw in draws]
        assert 0.9 <= np.mean([low <= truth <= high for _, low, high in estimates]) < 1, name


@pytest.mark.parametrize("classes", [2, 3])
def test_the_baseline_is_the_best_constant_prediction(classes):
    actual = classified(3, classes).actual
    scores = np.tile(np.bincount(actual) / len(actual), (len(actual), 1))
    constants = [Outcomes(actual, np.full(len(actual), index), classes, scores) for index in range(classes)]
    for name in values(constants[0]).keys() - {"sensitivity", "specificity", "false_positive_rate"}:
        best = max(values(each)[name] for each in constants)
        assert METRICS[name].baseline(constants[0]) == pytest.approx(best), name


@given(SEEDS, st.sampled_from([0, 2]), st.sets(st.integers(0, 29), min_size=1))
def test_leaving_rows_out_is_never_a_gain(seed, classes, rows):
    whole, rows = classified(seed, classes) if classes else measured(seed), list(rows)
    partial = whole.take(np.arange(30))
    partial.predicted[rows] = -1 if classes else np.nan
    if classes:
        partial.scores[rows] = np.nan
    before = values(whole)
    for name, value in values(partial).items():
        assert (value - before[name]) * (1 if METRICS[name].higher_is_better else -1) <= 1e-12, name


@pytest.mark.filterwarnings("error")
@given(st.lists(st.floats() | st.sampled_from([1e308, -1e308, 0, 5e-324]), min_size=12, max_size=12))
def test_values_are_finite_whatever_a_model_returns(numbers):
    numbers, actual = np.array(numbers, float), np.array([0, 1, 0, 1, 1, 0])
    for outcomes in (
        Outcomes(actual, actual, 2, numbers.reshape(6, 2)),
        Outcomes(actual * 1e-6, numbers[:6]),
    ):
        for name in values(outcomes):
            value, low, high = METRICS[name].estimate(outcomes)
            assert math.isfinite(high - low) and low <= value <= high


def test_inflating_probabilities_gains_nothing():
    honest = classified(0, 3)
    assert values(Outcomes(honest.actual, honest.predicted, 3, honest.scores * 50)) == pytest.approx(
        values(honest)
    )


def test_row_losses_add_up_to_the_metric():
    outcomes = classified(0, 3)
    means = {name: METRICS[name].losses(outcomes).mean() for name in ("accuracy", "log_loss", "brier")}
    assert means | {"accuracy": 1 - means["accuracy"]} == pytest.approx(
        {name: values(outcomes)[name] for name in means}
    )
