"""Simulated patients for a first classifier. The units are real; the links to the diagnosis are invented."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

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
    return pd.DataFrame(
        {
            "temperature": rng.normal(37.2 + heat * hot, 0.45).round(1),
            "pulse": rng.normal(80 + pulse * ill, 12).round().astype(int),
            "breaths": rng.normal(17 + breaths * ill, 2.5).round().astype(int),
            "white_cells": rng.lognormal(np.log(8) + count * raised, 0.22).round(1),
            "platelets": rng.lognormal(np.log(250_000), 0.25, rows).round(-3).astype(int),
            "infection": np.where(serious, "serious", "minor"),
        }
    )


@generator
def prostate(rng: np.random.Generator, *, rows: Rows = 8000) -> pd.DataFrame:
    """Age, PSA and a blood count, with a `biopsy` that finds cancer in about one man in six."""
    cancer = rng.random(rows) < rng.uniform(0.15, 0.17)
    older, psa, anaemia, neutrophils, lymphocytes = np.array([4, 0.72, 1.1, 0.25, 0.25]) * rng.uniform(
        0.95, 1.05, 5
    )
    age = rng.normal(63 + older * cancer, 7).clip(45, 88)
    haemoglobin = rng.normal(14.9 - anaemia * cancer, 1.1)
    return pd.DataFrame(
        {
            "age": age.round().astype(int),
            "psa": rng.lognormal(np.log(3.5) + 0.015 * (age - 63) + psa * cancer, 0.5).round(2),
            "haemoglobin": haemoglobin.round(1),
            "red_cells": rng.normal(haemoglobin / 3, 0.25).round(2),
            "neutrophils": rng.lognormal(np.log(3.8) + neutrophils * cancer, 0.28).round(1),
            "lymphocytes": rng.lognormal(np.log(2) - lymphocytes * cancer, 0.28).round(1),
            "platelets": rng.lognormal(np.log(240_000), 0.22, rows).round(-3).astype(int),
            "biopsy": np.where(cancer, "cancer", "clear"),
        }
    )


@generator
def tumours(rng: np.random.Generator, *, rows: Rows = 6000) -> pd.DataFrame:
    """Measurements of cell nuclei, with a noisy `diagnosis` that a few thresholds describe well."""
    radius = rng.lognormal(np.log(13.5), 0.22, rows)
    texture = rng.lognormal(np.log(19), 0.2, rows)
    concavity = rng.lognormal(np.log(0.07), 0.6, rows)
    large, middling, dented, rough = np.array([17, 12.5, 0.11, 22.5]) * rng.uniform(0.98, 1.02, 4)
    suspect = (radius > large) | ((radius > middling) & (concavity > dented))
    suspect |= (texture > rough) & (concavity > dented / 2)
    malignant = _flipped(rng, suspect, 0.09)
    return pd.DataFrame(
        {
            "radius": radius.round(2),
            "texture": texture.round(2),
            "smoothness": rng.normal(0.096, 0.013, rows).round(4),
            "concavity": concavity.round(4),
            "symmetry": rng.normal(0.18, 0.025, rows).round(4),
            "age": rng.normal(57, 12, rows).clip(25, 90).round().astype(int),
            "diagnosis": np.where(malignant, "malignant", "benign"),
        }
    )


def _flipped(rng: np.random.Generator, truth: np.ndarray, share: float) -> np.ndarray:
    """Some patients look like the other class, which is what a model that memorises trips over."""
    return truth ^ (rng.random(len(truth)) < share)
