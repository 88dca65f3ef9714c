"""A simulated cohort of adults with anaemia, for telling its causes apart."""

from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from exercises.generators.support.cohorts import site_shift
from grader.generating import generator

_CAUSES = {"iron": 0.45, "inflammation": 0.33, "vitamin": 0.22}


class _Test(NamedTuple):
    # One for each cause. Spread is on a log scale, which keeps results positive and skews the wide ones.
    medians: tuple[float, float, float]
    spread: float
    decimals: int


_TESTS = {
    "haemoglobin": _Test((9.6, 10.1, 9.4), 0.09, 1),
    "mcv": _Test((77, 86, 99), 0.085, 0),
    "rdw": _Test((16.8, 15.0, 16.7), 0.08, 1),
    "ferritin": _Test((32, 130, 100), 0.65, 0),
    "crp": _Test((5, 14, 5), 0.7, 1),
    "b12": _Test((400, 430, 250), 0.4, 0),
    "platelets": _Test((320, 300, 230), 0.3, 0),
}


@generator
def causes(
    rng: np.random.Generator, *, patients: Annotated[int, Field(ge=100, le=100_000)] = 6000
) -> pd.DataFrame:
    """Age and seven blood results, with the `cause` of each patient's anaemia: one of three."""
    cause = rng.choice(len(_CAUSES), patients, p=list(_CAUSES.values()))
    columns = {"age": rng.normal(np.array([54, 63, 65])[cause], 14).clip(18, 95).astype(int)}
    for name, test in _TESTS.items():
        # Each site's medians are its own, so this file is no substitute for the training rows.
        centres = np.log(test.medians) + test.spread * (
            site_shift(rng) * (name != "haemoglobin") + rng.uniform(-0.05, 0.05, 3)
        )
        results = rng.lognormal(centres[cause], test.spread).round(test.decimals)
        columns[name] = results if test.decimals else results.astype(int)
    # Any higher and the patient would not be anaemic.
    columns["haemoglobin"] = columns["haemoglobin"].clip(max=11.9)
    return pd.DataFrame({**columns, "cause": np.array(list(_CAUSES))[cause]})
