import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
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


def test_the_eye_screening_rows_are_as_the_markers_notes_say():
    table = cohort("eye_screening", 0)
    ill, clear = table["retinopathy"] == "yes", table["cataract"] == "no"
    assert ill.mean() == pytest.approx(0.15, abs=0.01)
    assert roc_auc_score(ill[clear], table["photo_score"][clear]) > 0.95
    assert roc_auc_score(ill[~clear], table["photo_score"][~clear]) == pytest.approx(0.5, abs=0.04)
    assert table["urine_albumin"].isna().groupby(ill).mean().tolist() == pytest.approx([0.25, 0.25], abs=0.03)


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
