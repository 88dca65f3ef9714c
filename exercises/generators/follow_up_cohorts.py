"""Simulated patients and what became of them. The units are real; the links to the outcome are invented."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import expit

from exercises.generators.support.cohorts import site_shift, site_weights
from grader.generating import generator

Rows = Annotated[int, Field(ge=200, le=100_000)]
# An effect's usual weight, and its value for each patient.
Effect = tuple[float, np.ndarray]


@generator
def readmission(rng: np.random.Generator, *, rows: Rows = 7000) -> pd.DataFrame:
    """Hospital stays with gaps, categories and dates, about a quarter of them `readmitted`."""
    age = rng.normal(68, 14, rows).clip(18, 99)
    admitted = np.datetime64("2022-01-01") + rng.integers(0, 1095, rows).astype("timedelta64[D]")
    nights = np.ceil(rng.gamma(2, 2.6, rows)).clip(1, 30).astype(int)
    discharged = admitted + nights.astype("timedelta64[D]")
    wards = np.array(["cardiology", "general", "orthopaedics", "respiratory", "surgery"])
    ward = rng.choice(len(wards), rows, p=[0.2, 0.3, 0.15, 0.15, 0.2])
    homes = np.array(["alone", "care home", "with family"])
    home = rng.choice(len(homes), rows, p=[0.3, 0.15, 0.55])
    earlier = rng.poisson(rng.gamma(1.5, 0.6, rows))
    haemoglobin = rng.normal(12.8 - 0.02 * (age - 68), 1.6)
    albumin = rng.normal(38, 4.5, rows)
    # Albumin is ordered when staff are worried, so its gaps are a feature.
    worried = rng.random(rows) < 0.45
    risk = _combined(
        rng,
        (0.02, age),
        (0.45, earlier),
        (-0.2, haemoglobin),
        (-0.08, (albumin - 38) * worried),
        (1.0, worried),
        (0.37, nights),
        (0.9, ~np.is_busday(discharged)),
        (1.0, rng.permutation([0.8, 0, -1, 1, -0.6])[ward]),
        (1.0, np.array([1, 0.5, 0])[home]),
    )
    return pd.DataFrame(
        {
            "age": age.round().astype(int),
            "admitted": admitted.astype(str),
            "discharged": discharged.astype(str),
            "ward": wards[ward],
            "lives": _with_gaps(rng, homes[home], 0.06),
            "earlier_stays": earlier,
            "haemoglobin": _with_gaps(rng, haemoglobin.round(1), 0.12),
            "albumin": np.where(worried, albumin.round(), np.nan),
            "readmitted": _outcome(rng, 2.5 * risk - 2),
        }
    )


@generator
def diabetes_progression(rng: np.random.Generator, *, rows: Rows = 5000) -> pd.DataFrame:
    """People with diabetes, and a `progression` score that depends on them along curves."""
    age = rng.normal(59, 10, rows).clip(30, 88)
    years = (rng.beta(1.5, 3, rows) * (age - 28) * 0.7).round(1)
    bmi = rng.normal(30, 4.5, rows).clip(18, 48)
    hba1c = rng.lognormal(np.log(58), 0.17, rows)
    systolic = rng.normal(134 + 0.4 * (age - 59) + 0.6 * (bmi - 30), 14).clip(90)
    hdl = rng.lognormal(np.log(1.2) - 0.015 * (bmi - 30), 0.2)
    # Unbounded, a few extreme patients would decide everyone's R².
    sugar, weight = (_standard(values).clip(-2.5, 2.5) for values in (hba1c, bmi))
    straight = _combined(
        rng,
        (0.75, sugar),
        (0.35, weight),
        (0.3, _standard(years)),
        (0.2, _standard(systolic)),
        (-0.2, _standard(hdl)),
    )
    # The curves have the same share of it on every site, so that no straight line is ever enough.
    severity = _standard(0.95 * straight + 0.55 * weight**2 + rng.choice([-0.6, 0.6]) * sugar * weight)
    return pd.DataFrame(
        {
            "age": age.round().astype(int),
            "years_diagnosed": years,
            "bmi": bmi.round(1),
            "hba1c": hba1c.round().astype(int),
            "systolic": systolic.round().astype(int),
            "hdl": hdl.round(2),
            "progression": rng.normal(150 + 10 * site_shift(rng) + 40 * severity, 20)
            .clip(0)
            .round()
            .astype(int),
        }
    )


@generator
def heart_disease(rng: np.random.Generator, *, rows: Rows = 10_000) -> pd.DataFrame:
    """A health check with gaps, bends and interactions, and `heart_disease` within the next ten years."""
    age = rng.uniform(35, 75, rows)
    older = _standard(age)
    male = rng.random(rows) < 0.48
    smoking = rng.choice(["never", "former", "current"], rows, p=[0.5, 0.27, 0.23])
    cigarettes = np.ceil(rng.gamma(3, 4.5, rows)) * (smoking == "current")
    exercise = rng.gamma(1.4, 2, rows)
    bmi = rng.lognormal(np.log(27.5) - 0.01 * exercise, 0.15).clip(16)
    untreated = rng.normal(130 + 7 * older + 0.9 * (bmi - 27), 16).clip(95)
    treated = rng.random(rows) < expit((untreated - 150) / 8)
    systolic = untreated - 12 * treated
    diastolic = rng.normal(80 + 0.35 * (systolic - 128) - 2 * older, 7.5)
    cholesterol = rng.lognormal(np.log(5.3) + 0.03 * older, 0.18)
    hdl = rng.lognormal(np.log(1.5) - 0.17 * male - 0.015 * (bmi - 27), 0.22)
    diabetic = rng.random(rows) < expit(-2.4 + 0.5 * older + 0.14 * (bmi - 27))
    glucose = rng.lognormal(np.log(5.1) + 0.4 * diabetic, 0.09 + 0.12 * diabetic)
    kidney = rng.normal(88 - 9 * older - 6 * diabetic, 15).clip(15, 130)
    family = rng.random(rows) < 0.22
    inflamed = rng.normal(0, 1, rows)
    risk = _combined(
        rng,
        (0.65, older),
        (0.55, male),
        (0.25, np.sqrt(cigarettes)),
        (0.3, smoking == "former"),
        (0.035, np.maximum(systolic - 125, 0)),
        (0.09, np.maximum(72 - diastolic, 0)),
        (0.4, treated),
        (0.4, cholesterol / hdl),
        (0.35, np.maximum(glucose - 5.5, 0)),
        (0.06, np.maximum(70 - kidney, 0)),
        (0.22, np.abs(bmi - 26)),
        (0.9, np.exp(-exercise)),
        (0.3, inflamed),
        (1.1, diabetic & ~male),
        (0.9, family * (1 - older)),
        (0.4, (smoking == "current") * _standard(cholesterol)),
    )
    return pd.DataFrame(
        {
            "age": age.astype(int),
            "sex": np.where(male, "male", "female"),
            "smoking": smoking,
            "cigarettes": _with_gaps(rng, cigarettes, 0.02),
            "exercise": _with_gaps(rng, exercise.round(1), 0.08),
            "bmi": _with_gaps(rng, bmi.round(1), 0.02),
            "systolic": systolic.round().astype(int),
            "diastolic": diastolic.round().astype(int),
            "bp_treated": treated.astype(int),
            "pulse": rng.normal(74 - 0.8 * exercise, 10).clip(42).round().astype(int),
            "cholesterol": _with_gaps(rng, cholesterol.round(1), 0.03),
            "hdl": _with_gaps(rng, hdl.round(2), 0.05),
            "diabetes": diabetic.astype(int),
            "glucose": _with_gaps(rng, glucose.round(1), 0.1),
            "egfr": _with_gaps(rng, kidney.round(), 0.06),
            "crp": _with_gaps(rng, np.exp(0.5 + 0.9 * inflamed).round(1).clip(0.1), 0.3),
            "family_history": family.astype(int),
            "heart_disease": _outcome(rng, 2 * risk - 2.2),
        }
    )


def _combined(rng: np.random.Generator, *effects: Effect) -> np.ndarray:
    """Return the effects' sum under this site's weights, scaled to be as hard to predict everywhere."""
    weights, values = zip(*effects, strict=True)
    return _standard((weights * site_weights(rng, len(weights), 0.85)) @ np.array(values))


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def _outcome(rng: np.random.Generator, log_odds: np.ndarray) -> np.ndarray:
    return np.where(rng.random(len(log_odds)) < expit(log_odds), "yes", "no")


def _with_gaps(rng: np.random.Generator, values: np.ndarray, share: float) -> pd.Series:
    return pd.Series(values).mask(rng.random(len(values)) < share)
