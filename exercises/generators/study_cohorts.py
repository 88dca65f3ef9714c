"""Simulated cohorts for the lessons on penalties, tuning, costs, shift and clusters.

The seed draws which columns matter and in which direction, so a model of one site's cohort is of little use
on another's. How much can be predicted is fixed, so one set of thresholds suits every site.
"""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
from scipy.signal import lfilter
from scipy.special import expit
from scipy.stats import ortho_group

from grader.generating import generator

Rows = Annotated[int, Field(ge=500, le=100_000)]
# A column's mean, its standard deviation and its decimal places.
Scales = Mapping[str, tuple[float, float, int]]


@generator
def kidney_proteins(rng: np.random.Generator, *, patients: Rows = 1000) -> pd.DataFrame:
    """Target `decline`: six of a hundred proteins matter, and the columns' units differ widely."""
    levels = rng.normal(size=(patients, 100))
    signal = levels[:, rng.choice(100, 6, replace=False)] @ _direction(rng, 6)
    scales = {
        f"protein_{number}": (5 * 10.0**power, 10.0**power, 2 - power)
        for number, power in enumerate(rng.integers(-2, 3, 100).tolist(), 1)
    }
    return _in_units(levels, scales).assign(decline=rng.normal(4 + 1.5 * signal, 0.7).round(1))


@generator
def drug_response(rng: np.random.Generator, *, patients: Rows = 3000) -> pd.DataFrame:
    """Target `responds`: a ring in two mixtures of the columns, which needs a well-tuned kernel."""
    levels = rng.normal(size=(patients, 4))
    distance = np.linalg.norm(
        levels @ ortho_group.rvs(4, random_state=rng)[:, :2] - 0.5 * _direction(rng, 2), axis=1
    )
    responds = rng.random(patients) < expit(14 * (0.5 - np.abs(distance - 1.3)))
    scales = {"dose": (200, 45, 0), "weight": (80, 12, 1), "clearance": (85, 18, 0), "albumin": (40, 4, 1)}
    return _in_units(levels, scales).assign(responds=np.where(responds, "yes", "no"))


@generator
def severity(rng: np.random.Generator, *, patients: Rows = 6000) -> pd.DataFrame:
    """Target `grade`: three ordered grades of an imaginary infection, of which the worst is rare."""
    levels = rng.normal(size=(patients, 6))
    illness = rng.normal(levels @ _direction(rng, 6), 0.75)
    grades = np.digitize(illness, np.quantile(illness, [0.62, 0.88]))
    scales = {
        "temperature": (38, 0.7, 1),
        "pulse": (90, 13, 0),
        "systolic": (125, 15, 0),
        "sodium": (138, 3.5, 0),
        "white_cells": (11, 2.5, 1),
        "platelets": (250, 55, 0),
    }
    return _in_units(levels, scales).assign(grade=np.array(["mild", "moderate", "severe"])[grades])


@generator
def hospitals(rng: np.random.Generator, *, patients: Rows = 6000) -> pd.DataFrame:
    """Target `ill`, grouped by `hospital`: two columns mark the hospital, and the markers differ by `sex`."""
    hospital, female = rng.integers(0, 24, patients), rng.random(patients) < 0.3
    ill = rng.random(patients) < rng.permutation(np.linspace(0.1, 0.75, 24))[hospital]
    markers = rng.normal(np.outer(2.3 * ill - 1.3 * female, _direction(rng, 4)))
    machines = rng.normal(rng.normal(size=(24, 2))[hospital], 0.03)
    scales = {f"marker_{letter}": (50, 7, 1) for letter in "abcd"}
    scales |= {"brightness": (120, 15, 1), "scan_seconds": (40, 6, 1)}
    return _in_units(np.hstack([markers, machines]), scales).assign(
        sex=np.where(female, "female", "male"),
        hospital=[f"Hospital {number + 1}" for number in hospital],
        ill=np.where(ill, "yes", "no"),
    )


@generator
def admissions(rng: np.random.Generator, *, days: Rows = 1800) -> pd.DataFrame:
    """Target `admissions`, by `date`: a wandering level, a weekly rhythm and the weather."""
    dates = pd.date_range("2020-01-01", periods=days + 7)
    weather = rng.normal(size=len(dates))
    weekly = rng.permutation([-12, -8, -3, 0, 4, 8, 11])[dates.day_of_week]
    level = lfilter([1], [1, -0.97], rng.normal(0, 2, len(dates)))
    expected = rng.uniform(110, 150) + level + weekly + rng.choice([-5, 5]) * weather
    counts = pd.Series(rng.normal(expected, 3).round())
    table = pd.DataFrame(
        {
            "date": dates.strftime("%Y-%m-%d"),
            "warmer_than_usual": (3 * weather).round(1),
            "yesterday": counts.shift(1),
            "week_ago": counts.shift(7),
            "mean_of_last_7": counts.shift(1).rolling(7).mean().round(1),
            "admissions": counts,
        }
    )
    return table[7:].astype(dict.fromkeys(["yesterday", "week_ago", "admissions"], int))


@generator
def asthma_types(rng: np.random.Generator, *, patients: Rows = 1200) -> pd.DataFrame:
    """Target `type`: four well separated groups, in columns of very different units."""
    kinds = rng.integers(0, 4, patients)
    centres = 4.2 * (np.eye(4, 5) - np.eye(4, 5).mean(axis=0)) @ ortho_group.rvs(5, random_state=rng)
    levels = rng.normal(centres[kinds])
    scales = {
        "onset_age": (35, 8, 0),
        "bmi": (28, 3.5, 1),
        "lung_litres": (2.8, 0.5, 2),
        "eosinophils": (450, 110, 0),
        "nitric_oxide": (45, 10, 0),
    }
    return _in_units(levels / levels.std(axis=0), scales).assign(type=np.array(list("ABCD"))[kinds])


@generator
def eye_screening(rng: np.random.Generator, *, patients: Rows = 15_000) -> pd.DataFrame:
    """Target `retinopathy`: a photograph tells nothing through a `cataract`, and one test has gaps."""
    ill, cataract = rng.random(patients) < 0.15, rng.random(patients) < 0.3
    levels = rng.normal(np.outer(1.3 * ill, np.abs(_direction(rng, 4))))
    photo = np.where(cataract, rng.normal(-0.3, 2, patients), rng.normal(3 * ill - 0.5)) / 1.8
    scales = {
        "years_with_diabetes": (12, 3, 0),
        "hba1c": (62, 9, 0),
        "systolic": (135, 14, 0),
        "urine_albumin": (4, 0.9, 1),
        "photo_score": (rng.uniform(40, 55), 10, 0),
    }
    table = _in_units(np.column_stack([levels, photo]), scales)
    return table.assign(
        urine_albumin=table["urine_albumin"].mask(rng.random(patients) < 0.25),
        cataract=np.where(cataract, "yes", "no"),
        retinopathy=np.where(ill, "yes", "no"),
    )


def _direction(rng: np.random.Generator, size: int) -> NDArray:
    """Return weights of similar sizes and random signs, whose squares add up to 1."""
    weights = rng.uniform(0.7, 1.3, size) * rng.choice([-1, 1], size)
    return weights / np.linalg.norm(weights)


def _in_units(levels: NDArray, scales: Scales) -> pd.DataFrame:
    """Return standardised columns in their own units, with none so extreme as to be negative."""
    table = {}
    for column, (name, (mean, spread, decimals)) in zip(levels.clip(-4, 4).T, scales.items(), strict=True):
        values = (mean + spread * column).round(decimals)
        table[name] = values if decimals else values.astype(int)
    return pd.DataFrame(table)
