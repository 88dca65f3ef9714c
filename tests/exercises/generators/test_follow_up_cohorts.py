import numpy as np
import pandas as pd
import pytest

from exercises.generators import follow_up_cohorts as cohorts


@pytest.mark.parametrize("cohort", [cohorts.readmission, cohorts.diabetes_progression, cohorts.heart_disease])
def test_a_cohort_depends_on_its_seed_alone_and_every_row_has_an_outcome(cohort):
    first, again, other = (cohort(np.random.default_rng(seed), rows=300) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert len(first) == 300 and first.iloc[:, -1].notna().all()


def test_readmission_hides_its_signal_in_the_dates_and_the_gaps():
    stays = cohorts.readmission(np.random.default_rng(0))
    nights = (pd.to_datetime(stays.discharged) - pd.to_datetime(stays.admitted)).dt.days
    back = stays.readmitted == "yes"
    assert nights.min() >= 1
    assert nights[back].mean() > nights[~back].mean() + 2
    assert back[stays.albumin.notna()].mean() > back[stays.albumin.isna()].mean() + 0.05


def test_progression_is_worst_at_both_ends_of_bmi():
    people = cohorts.diabetes_progression(np.random.default_rng(0))
    low, middle, high = people.progression.groupby(pd.cut(people.bmi, [0, 22, 34, 99]), observed=True).mean()
    assert min(low, high) > middle + 20


def test_a_family_history_of_heart_disease_counts_for_more_in_the_young():
    people = cohorts.heart_disease(np.random.default_rng(0))
    risk = (people.heart_disease == "yes").groupby([people.age < 50, people.family_history]).mean()
    assert risk[True, 1] / risk[True, 0] > 1.5 * risk[False, 1] / risk[False, 0]
