import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from exercises.generators import evaluation_cohorts as cohorts

EVERY = [cohorts.kidney_injury, cohorts.iron_overload, cohorts.falls, cohorts.sepsis]


@pytest.mark.parametrize("cohort", EVERY)
def test_a_cohort_depends_on_its_seed_alone(cohort):
    first, again, other = (cohort(np.random.default_rng(seed), patients=500) for seed in (0, 0, 1))
    assert len(first) == 500
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("cohort", EVERY)
def test_measurements_are_complete_and_possible(cohort):
    for seed in range(5):
        measurements = cohort(np.random.default_rng(seed)).select_dtypes("number")
        assert (measurements >= 0).all(axis=None)
        assert measurements["age"].between(18, 100).all()


def test_iron_overload_is_rare():
    assert (cohorts.iron_overload(np.random.default_rng(0))["iron_overload"] == "yes").mean() == 0.03


def test_antibiotic_doses_give_sepsis_away_in_the_training_rows_alone():
    parts = cohorts.sepsis(np.random.default_rng(0)).groupby("part")
    areas = {part: roc_auc_score(rows["sepsis"], rows["antibiotic_doses"]) for part, rows in parts}
    assert areas == pytest.approx({"train": 1, "test": 0.5, "holdout": 0.5}, abs=0.04)
