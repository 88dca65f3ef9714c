"""Simulated patients for a first classifier. The units are real; the links to the diagnosis are invented."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from exercises.generators.support.cohorts import site_shift, site_weights
from grader.generating import generator

Rows = Annotated[int, Field(ge=200, le=100_000)]


@generator
def infection(rng: np.random.Generator, *, rows: Rows = 6000) -> pd.DataFrame:
    """Vital signs and blood counts on very different scales, with `infection` serious or minor."""
    serious = rng.random(rows) < rng.uniform(0.39, 0.41)
    ill = _flipped(rng, serious, 0.07)
    # A serious infection can push these two either way, so no straight line will do.
    hot, raised = (np.where(rng.random(rows) < 0.65, 1, -1) * ill for _ in range(2))
    heat, count, pulse, breaths = np.array([1.6, 0.65, 12, 2.5]) * rng.uniform(0.95, 1.05, 4)
    # The ill lie on both sides of this site's normal, so another site's boundaries cut through the well.
    warmer, higher = 0.6 * site_shift(rng), 0.3 * site_shift(rng)
    return pd.DataFrame(
        {
            "temperature": rng.normal(37.2 + warmer + heat * hot, 0.45).round(1),
            "pulse": rng.normal(80 + 8 * site_shift(rng) + pulse * ill, 12).round().astype(int),
            "breaths": rng.normal(17 + breaths * ill, 2.5).round().astype(int),
            "white_cells": rng.lognormal(np.log(8) + higher + count * raised, 0.22).round(1),
            "platelets": rng.lognormal(np.log(250_000), 0.25, rows).round(-3).astype(int),
            "infection": np.where(serious, "serious", "minor"),
        }
    )


@generator
def prostate(rng: np.random.Generator, *, rows: Rows = 8000) -> pd.DataFrame:
    """Age, PSA and a blood count, with a `biopsy` that finds cancer in about one man in six."""
    cancer = rng.random(rows) < rng.uniform(0.15, 0.17)
    # In standard deviations. PSA always says most.
    effects = np.array([1.44, *(0.93 * site_weights(rng, 3))])
    effects *= 2.16 / np.linalg.norm(effects)
    psa, anaemia, neutrophils, lymphocytes = np.outer(effects, cancer + 0.6 * site_shift(rng))
    age = rng.normal(63 + 4 * cancer, 7).clip(45, 88)
    haemoglobin = rng.normal(14.9 - 1.1 * anaemia, 1.1)
    return pd.DataFrame(
        {
            "age": age.round().astype(int),
            "psa": rng.lognormal(np.log(3.5) + 0.015 * (age - 63) + 0.5 * psa, 0.5).round(2),
            "haemoglobin": haemoglobin.round(1),
            "red_cells": rng.normal(haemoglobin / 3, 0.25).round(2),
            "neutrophils": rng.lognormal(np.log(3.8) + 0.28 * neutrophils, 0.28).round(1),
            "lymphocytes": rng.lognormal(np.log(2) - 0.28 * lymphocytes, 0.28).round(1),
            "platelets": rng.lognormal(np.log(240_000), 0.22, rows).round(-3).astype(int),
            "biopsy": np.where(cancer, "cancer", "clear"),
        }
    )


@generator
def tumours(rng: np.random.Generator, *, rows: Rows = 6000) -> pd.DataFrame:
    """Measurements of cell nuclei, with a noisy `diagnosis` that a few thresholds describe well."""
    radius = rng.lognormal(np.log(13.5), 0.22, rows)
    concavity = rng.lognormal(np.log(0.07), 0.6, rows)
    # One of texture, smoothness and symmetry matters.
    surface = rng.normal(size=(3, rows))
    suspect = (radius > 17) | ((radius > 12.5) & (concavity > 0.11))
    suspect |= (surface[rng.integers(3)] > 0.85) & (concavity > 0.055)
    malignant = _flipped(rng, suspect, 0.09)
    # Each site's microscope has a scale of its own.
    radius, concavity = radius * np.exp(0.2 * site_shift(rng)), concavity * np.exp(0.5 * site_shift(rng))
    return pd.DataFrame(
        {
            "radius": radius.round(2),
            "texture": (19 * np.exp(0.2 * surface[0])).round(2),
            "smoothness": (0.096 + 0.013 * surface[1]).round(4),
            "concavity": concavity.round(4),
            "symmetry": (0.18 + 0.025 * surface[2]).round(4),
            "age": rng.normal(57, 12, rows).clip(25, 90).round().astype(int),
            "diagnosis": np.where(malignant, "malignant", "benign"),
        }
    )


def _flipped(rng: np.random.Generator, truth: np.ndarray, share: float) -> np.ndarray:
    """Make some patients look like the other class, so that a model that memorises does badly."""
    return truth ^ (rng.random(len(truth)) < share)
