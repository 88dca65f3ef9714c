import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_curve

from grader.data.problems import Predictions, Problem
from grader.marking.criteria import Criterion
from grader.marking.scoring import check_criteria, pack_predictions, score, scores_needed, unpack_predictions
from grader.results import PARTS, Result, Unreadable

ACTUAL = np.repeat([0, 1], [40, 60])
CRITERIA = [
    Criterion(metric="accuracy", at_least=0.9, points=4),
    Criterion(metric="sensitivity", at_least=0.8, points=3),
    Criterion(metric="generalization_gap", at_most=0.08, points=3),
]


def problem(holdout=ACTUAL):
    actual = {"train": ACTUAL, "test": ACTUAL, "holdout": holdout}
    targets = {part: pd.Series(np.array(["ill", "well"])[codes]) for part, codes in actual.items()}
    return Problem("binary", "status", ("ill", "well"), {}, targets)


def erring(missed, alarms):
    return Predictions(np.repeat([1, 0, 0, 1], [missed, 40 - missed, alarms, 60 - alarms]))


def scored(criteria=CRITERIA, task=None, **predictions):
    return score(task or problem(), predictions, criteria, Result(verdict="graded", output="kept"))


def earned(result, part="test"):
    return [each.earned for each in result.criteria[part]]


def test_a_near_miss_costs_little():
    result = scored(train=erring(2, 2), test=erring(10, 6), holdout=erring(2, 2))
    # Accuracy 0.84 from a baseline of 0.6; sensitivity 0.75; a gap of 0.12, scaled by accuracy's share.
    assert earned(result) == pytest.approx([4 * 0.8, 3 * 0.75 / 0.8, 3 * 0.5 * 0.8])
    assert (result.provisional_score, result.score, result.max_score) == (7.2125, 10, 10)
    assert (result.matrices["test"], result.labels, result.output) == (
        [[30, 10], [6, 54]],
        ["ill", "well"],
        "kept",
    )


def test_values_exactly_on_their_thresholds_earn_everything():
    result = scored(train=erring(1, 1), test=erring(8, 2))
    assert earned(result) == [4, 3, 3] and all(each.met for each in result.criteria["test"])


@pytest.mark.parametrize("errors", [(0, 60), (40, 0), (0, 58), (18, 26)])
def test_nothing_is_earned_without_beating_chance(errors):
    result = scored(train=erring(*errors), test=erring(*errors))
    assert result.provisional_score == 0
    assert all("chance" in each.note for each in result.criteria["test"])


@pytest.mark.parametrize(("lead", "points"), [(2, [1, 0]), (0.1, [0, 0])])
def test_scores_are_held_to_chance_by_their_ranking_whatever_classes_are_predicted(lead, points):
    ill = np.random.default_rng(1).normal(size=100) + lead * (ACTUAL == 0)
    always_well = Predictions(np.ones(100, int), np.column_stack([ill, -ill]))
    criteria = [Criterion(metric="auc", at_least=0.4), Criterion(metric="specificity", at_least=0.9)]
    result = scored(criteria, test=always_well)
    assert earned(result) == [each.met for each in result.criteria["test"]] == points


@pytest.mark.parametrize(
    ("threshold", "alarms", "points"), [(0.6, 40, 1), (0.6, 41, 0), (0.57, 45, 0), (0.5, 45, 1)]
)
def test_a_threshold_at_or_below_the_baseline_is_all_or_nothing(threshold, alarms, points):
    assert earned(scored([Criterion(metric="accuracy", at_least=threshold)], test=erring(0, alarms))) == [
        points
    ]


@given(
    st.integers(0, 39), st.integers(0, 60), st.floats(0, 1), st.sampled_from(["accuracy", "f1", "mcc", "npv"])
)
def test_one_more_miss_never_earns_more(missed, alarms, threshold, metric):
    criteria = [Criterion(metric=metric, at_least=threshold)]
    better, worse = (
        scored(criteria, test=erring(each, alarms)).provisional_score for each in (missed, missed + 1)
    )
    assert 0 <= worse <= better <= 1


def test_a_run_on_the_training_rows_gives_bars_but_no_score():
    result = scored(train=erring(0, 0))
    assert (result.score, result.provisional_score, result.rows) == (None, None, dict.fromkeys(PARTS, 100))
    assert [each.value for each in result.criteria["train"]] == [1, 1, None]


def test_nothing_outside_the_holdouts_keys_depends_on_its_labels():
    scores = np.random.default_rng(0).dirichlet([1, 1], 100)
    predictions = dict.fromkeys(PARTS, Predictions(erring(3, 3).values, scores))
    first, second = (scored(task=problem(labels), **predictions) for labels in (ACTUAL, 1 - ACTUAL))
    assert first.score != second.score
    assert first.without("holdout").model_dump_json() == second.without("holdout").model_dump_json()


@pytest.mark.parametrize("decimals", [1, 2, 9])
def test_the_curve_is_true_but_too_coarse_to_spell_out_labels(decimals):
    ill = np.random.default_rng(0).random(100).round(decimals)
    curve = np.array(scored(test=Predictions(ACTUAL, np.column_stack([ill, 1 - ill]))).curves["test"])
    exact = np.column_stack(roc_curve(ACTUAL == 0, ill, drop_intermediate=False)[:2]).round(3)
    assert len(curve) > 5 and all(point in exact.tolist() for point in curve.tolist())
    assert np.diff((curve @ [60, 40]).round()).min() >= 10


def test_scores_that_are_not_probabilities_get_no_log_loss():
    margins = np.column_stack([1.0 - 2 * ACTUAL, 2.0 * ACTUAL - 1])
    metrics = scored(test=Predictions(ACTUAL, margins)).metrics["test"]
    assert metrics["auc"] == 1 and "log_loss" not in metrics


def test_a_criterion_that_needs_scores_says_so():
    criteria = [Criterion(metric="auc", at_least=0.8)]
    [mark] = scored(criteria, test=erring(0, 0)).criteria["test"]
    assert (scores_needed(criteria), scores_needed(CRITERIA), mark.earned) == ("ranking", "none", 0)
    assert "probability" in mark.note


def test_regression_earns_from_the_best_constant_once_r2_is_above_zero():
    actual = np.array([0.0, 10.0] * 10)
    task = Problem("regression", "days", (), {}, dict.fromkeys(PARTS, pd.Series(actual)))
    criteria = [Criterion(metric="mae", at_most=1, points=8)]
    assert earned(scored(criteria, task, test=Predictions(actual + 2))) == [6]
    assert earned(scored(criteria, task, test=Predictions(actual + np.eye(20)[0] * 30))) == [0]
    with pytest.raises(Unreadable, match="accuracy does not suit `days`"):
        check_criteria(task, CRITERIA)


def test_predictions_are_stored_exactly():
    scores = np.array([[0.1, 0.9], [np.nan, np.nan]])
    stored = {"test": Predictions(np.array([1, -1]), scores), "holdout": Predictions(np.array([0, 1]))}
    opened = unpack_predictions(pack_predictions(stored))
    np.testing.assert_equal(
        {part: vars(each) for part, each in opened.items()}, {p: vars(stored[p]) for p in stored}
    )


def test_an_author_can_have_points_start_later():
    criteria = [Criterion(metric="accuracy", at_least=0.9, baseline=0.8, points=4)]
    assert [earned(scored(criteria, test=erring(missed, 5))) for missed in (15, 10, 5)] == [
        [0],
        [pytest.approx(2)],
        [4],
    ]
    with pytest.raises(ValueError, match="must fall short"):
        Criterion(metric="accuracy", at_least=0.9, baseline=0.95)
