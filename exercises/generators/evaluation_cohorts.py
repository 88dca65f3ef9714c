"""Simulated cohorts on which an obvious first model misleads. No value comes from a real patient."""

from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field

from exercises.generators.support.cohorts import site_shift, site_weights
from grader.generating import generator

Patients = Annotated[int, Field(ge=500, le=100_000)]


class _Column(NamedTuple):
    median: float
    spread: float
    """The standard deviation of its logarithm, so that no value is negative."""
    decimals: int
    effect: float = 0
    """How far illness moves it, in proportion to the other columns' effects."""


@generator
def kidney_injury(rng: np.random.Generator, *, patients: Patients = 5000) -> pd.DataFrame:
    """Target `kidney_injury`: many weak clues, more than one tree has the rows to ask about."""
    ill = rng.random(patients) < 0.45
    columns = {
        "age": _Column(60, 0.11, 0, 1),
        "creatinine": _Column(80, 0.2, 0, 1.1),
        "urea": _Column(5.5, 0.28, 1, 1),
        "potassium": _Column(4.1, 0.08, 1, 0.9),
        "bicarbonate": _Column(25, 0.1, 0, -1),
        "albumin": _Column(39, 0.1, 0, -1),
        "haemoglobin": _Column(135, 0.1, 0, -0.9),
        "crp": _Column(12, 0.8, 0, 1),
        "systolic": _Column(130, 0.11, 0, -1),
        "pulse": _Column(78, 0.14, 0, 1),
        "sodium": _Column(139, 0.02, 0),
        "platelets": _Column(250, 0.25, 0),
    }
    return _measured(rng, ill, columns, separation=2.7).assign(kidney_injury=_yes_or_no(ill))


@generator
def iron_overload(rng: np.random.Generator, *, patients: Patients = 12_000) -> pd.DataFrame:
    """Target `iron_overload`: three in a hundred are ill, so an accurate model misses most of them."""
    ill = rng.permutation(patients) < 0.03 * patients
    columns = {
        "age": _Column(48, 0.16, 0, 0.2),
        "saturation": _Column(28, 0.25, 0, 1),
        "ferritin": _Column(130, 0.65, 0, 0.8),
        "alt": _Column(28, 0.45, 0, 0.25),
        "haemoglobin": _Column(142, 0.08, 0),
        "bmi": _Column(27, 0.15, 1),
    }
    table = _measured(rng, ill, columns, separation=2.4)
    return table.assign(saturation=table["saturation"].clip(upper=100), iron_overload=_yes_or_no(ill))


@generator
def falls(rng: np.random.Generator, *, patients: Patients = 6000) -> pd.DataFrame:
    """Target `fell`: a short rule and much chance, which a deep tree memorises."""
    # The usual values at this site.
    walk, grip, vitamin = np.array([12, 24, 50]) * np.exp([0.25 * site_shift(rng) for _ in range(3)])
    table = pd.DataFrame(
        {
            "age": rng.integers(65, 96, patients),
            "walk_seconds": rng.lognormal(np.log(walk), 0.3, patients).round(1),
            "grip": rng.lognormal(np.log(grip), 0.25, patients).round(1),
            "medicines": rng.poisson(5, patients),
            "systolic": rng.normal(138, 16, patients).round().astype(int),
            "bmi": rng.lognormal(np.log(26), 0.14, patients).round(1),
            "vitamin_d": rng.lognormal(np.log(vitamin), 0.4, patients).round().astype(int),
        }
    )
    slow = table["walk_seconds"] > walk
    weak = table["grip"] < 1.08 * grip if rng.random() < 0.5 else table["vitamin_d"] < 1.13 * vitamin
    many_medicines = table["medicines"] >= rng.integers(6, 8)
    old = table["age"] >= rng.integers(74, 80)
    at_risk = (slow & weak) | (many_medicines & old)
    return table.assign(fell=_yes_or_no(rng.random(patients) < np.where(at_risk, 0.84, 0.14)))


@generator
def sepsis(rng: np.random.Generator, *, patients: Patients = 6000) -> pd.DataFrame:
    """Target `sepsis`, split by `part`: `antibiotic_doses` gives it away in the training rows alone."""
    ill = rng.random(patients) < 0.4
    columns = {
        "age": _Column(62, 0.11, 0, 0.2),
        "temperature": _Column(37.7, 0.016, 1, 0.2),
        "pulse": _Column(88, 0.14, 0, 0.3),
        "breaths": _Column(18, 0.16, 0, 0.8),
        "systolic": _Column(128, 0.13, 0, -0.4),
        "lactate": _Column(1.3, 0.4, 1, 1),
        "white_cells": _Column(10, 0.3, 1, 0.2),
    }
    table = _measured(rng, ill, columns, separation=2.3)
    part = rng.choice(["train", "test", "holdout"], patients, p=[0.4, 0.3, 0.3])
    # Training rows are closed records, which count the whole stay. Hidden rows are as they stood on arrival.
    on_arrival = rng.binomial(2, 0.2, patients)
    later = np.where(ill, 7 + rng.poisson(rng.uniform(8, 12), patients), rng.poisson(2.5, patients))
    table.insert(4, "antibiotic_doses", on_arrival + later * (part == "train"))
    return table.assign(sepsis=_yes_or_no(ill), part=part)


def _measured(
    rng: np.random.Generator, ill: NDArray, columns: dict[str, _Column], separation: float
) -> pd.DataFrame:
    """Effects differ from seed to seed, but the classes always lie `separation` standard deviations apart.

    So one set of thresholds suits every site.
    """
    effects = np.array([column.effect for column in columns.values()]) * site_weights(rng, len(columns), 0.5)
    effects *= separation / np.linalg.norm(effects)
    # All this site's patients, but for their age, look somewhat more ill than usual, or less.
    table, usual = {}, 0.5 * site_shift(rng)
    for (name, column), effect in zip(columns.items(), effects, strict=True):
        deviations = rng.normal(size=len(ill)).clip(-3, 3) + effect * (ill + usual * (name != "age"))
        values = (column.median * np.exp(column.spread * deviations)).round(column.decimals)
        table[name] = values if column.decimals else values.astype(int)
    return pd.DataFrame(table).assign(age=table["age"].clip(max=100))


def _yes_or_no(ill: NDArray) -> NDArray:
    return np.where(ill, "yes", "no")
