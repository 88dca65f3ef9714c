"""Small simulated tables for the tests of data sets and scoring."""

import numpy as np
import pandas as pd

from grader.data.building import build_dataset
from grader.data.spec import DataSpec, SplitSpec

SEED = 2**127 + 12345


def cohort(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": rng.permutation(rows) + 1000 + seed * 10_000,
            "age": rng.integers(20, 90, rows),
            "weight": rng.normal(70, 12, rows).round(2),
            "marker": rng.random(rows).round(5),
            "ward": rng.choice(["north", "south", "east"], rows),
            "status": rng.permutation(np.where(np.arange(rows) < 0.3 * rows, "ill", "well")),
        }
    )


def spec(**changes):
    return DataSpec(**{"file": "cohort.csv", "id": "id", "target": "status", "positive": "ill"} | changes)


def build(table, data=None, previous=None, seed=SEED, **split):
    return build_dataset(table, data or spec(), SplitSpec(**split), seed, previous)
