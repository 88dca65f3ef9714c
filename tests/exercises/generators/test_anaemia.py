import numpy as np

from exercises.generators import anaemia


def cohort(seed):
    return anaemia.causes(np.random.default_rng(seed))


def test_the_cohort_depends_on_its_seed_alone():
    assert cohort(1).equals(cohort(1))
    assert not cohort(1).equals(cohort(2))


def test_each_cause_shows_its_usual_signs():
    patients = cohort(0)
    typical = patients.groupby("cause").median()
    assert typical["ferritin"].idxmin() == typical["mcv"].idxmin() == "iron"
    assert typical["b12"].idxmin() == typical["mcv"].idxmax() == "vitamin"
    assert typical["crp"].idxmax() == "inflammation"
    assert patients["haemoglobin"].between(5, 12, inclusive="left").all()
