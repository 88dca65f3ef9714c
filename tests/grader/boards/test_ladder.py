from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score

from benchmarks.competitions import editing, voting
from grader.boards.ladder import climbs, margin, paired_gain
from grader.marking.metrics import METRICS
from grader.marking.outcomes import Outcomes


def pair(rows, seed=0):
    rng = np.random.default_rng(seed)
    actual = rng.integers(2, size=rows)
    return [Outcomes(actual, actual ^ (rng.random(rows) < wrong), 2) for wrong in (0.2, 0.25)]


def test_the_bar_starts_at_one_standard_error_and_rises():
    assert [margin(step) for step in (1, 2, 400)] == pytest.approx([1, 1.1774, 3.4616], abs=1e-4)


def test_a_mean_is_compared_as_by_a_paired_t_test():
    entry, best = pair(500)
    gain, error = paired_gain(METRICS["accuracy"], entry, best)
    right = [(each.predicted == each.actual).astype(float) for each in (entry, best)]
    assert gain / error == pytest.approx(stats.ttest_rel(*right).statistic)


@pytest.mark.parametrize("rows", [400, 20_000])
def test_resampling_finds_the_spread_that_fresh_rows_would_show(rows):
    entry, best = pair(rows)
    gain, error = paired_gain(METRICS["f1"], entry, best)
    scores = [f1_score(each.actual, each.predicted, pos_label=0) for each in (entry, best)]
    fresh = [np.subtract(*map(METRICS["f1"].value, pair(rows, seed))) for seed in range(200)]
    assert gain == pytest.approx(scores[0] - scores[1])
    assert error == pytest.approx(np.std(fresh), rel=0.2)


@given(st.integers(2, 60), st.integers(0, 1000), st.integers(1, 500))
def test_an_entry_that_is_no_better_never_climbs(rows, seed, step):
    metric = METRICS["accuracy"]
    worse, better = sorted(pair(rows, seed), key=metric.value)
    assert not climbs(metric, worse, better, step)
    assert not climbs(metric, better, better, step)


@pytest.mark.thorough
@pytest.mark.parametrize("probe", [voting, editing])
def test_probing_pays_on_an_exact_board_and_not_on_the_ladder(probe):
    assert probe(np.random.default_rng(0), 4000, True) > 5
    assert mean(probe(np.random.default_rng(seed), 4000, False) for seed in range(8)) < 1
