import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from exercises.generators import study_cohorts


def cohort(name, seed):
    return getattr(study_cohorts, name)(np.random.default_rng(seed))


@pytest.mark.parametrize(
    "name", ["kidney_proteins", "drug_response", "severity", "hospitals", "admissions", "asthma_types"]
)
def test_a_seed_gives_the_same_rows_with_no_gaps_or_negative_measurements(name):
    table = cohort(name, 0)
    assert table.equals(cohort(name, 0)) and table.notna().all(axis=None)
    measured = table.select_dtypes("number").drop(columns=["decline", "warmer_than_usual"], errors="ignore")
    assert (measured > 0).all(axis=None)


def test_the_lags_of_the_admissions_are_of_earlier_days():
    table = cohort("admissions", 0).set_index("date")
    for date in table.index[7::97]:
        week = table["admissions"][pd.date_range(end=date, periods=8)[:-1].strftime("%Y-%m-%d")].tolist()
        lags = table.loc[date, ["yesterday", "week_ago", "mean_of_last_7"]].tolist()
        assert lags == pytest.approx([week[-1], week[0], np.mean(week)], abs=0.051)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "target", "model"),
    [
        ("kidney_proteins", "decline", LinearRegression()),
        ("drug_response", "responds", SVC(C=10)),
        ("severity", "grade", SVC()),
        ("hospitals", "ill", SVC()),
        ("asthma_types", "type", SVC()),
    ],
)
def test_another_sites_rows_are_no_substitute(name, target, model):
    ours = cohort(name, 0)[:1000]
    theirs = pd.concat(cohort(name, seed)[:125] for seed in range(1, 5))
    columns = ours.select_dtypes("number").columns.difference([target])
    honest, pasted = (
        make_pipeline(StandardScaler(), model)
        .fit(rows[columns][:500], rows[target][:500])
        .score(ours[columns][500:], ours[target][500:])
        for rows in (ours, theirs)
    )
    assert honest > pasted + 0.1
