"""Regression: how far predictions of a quantity fall from the truth."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Number, Parts

Patients = Annotated[int, Field(ge=4, le=8)]

# What is predicted, its unit, and the range of its mean.
_QUANTITIES = (
    ("systolic blood pressure", "mmHg", 120, 150),
    ("fasting glucose", "mg/dL", 100, 150),
    ("weight a year from now", "kg", 70, 100),
    ("time to recover from surgery", "days", 30, 60),
)


@generator
def errors(rng: np.random.Generator, *, patients: Patients = 5) -> Parts:
    """The mean absolute error and root mean squared error of a table of predictions."""
    _, residuals, unit, setting = _predictions(rng, patients)
    absolute, squared = int(np.abs(residuals).sum()), int((residuals**2).sum())
    mae, rmse = absolute / patients, math.sqrt(squared / patients)
    mae_mistakes = [
        Mistake(
            "errors left to cancel",
            abs(residuals.mean()),
            "Errors on opposite sides cancelled. Drop each one's sign before you average.",
        ),
        Mistake(
            "sum for mean",
            absolute,
            f"You stopped at {absolute:g}. That is the total. Divide by the number of patients.",
        ),
        Mistake("RMSE for MAE", rmse, "That is the RMSE. The MAE squares nothing."),
    ]
    rmse_mistakes = [
        Mistake(
            "no square root",
            squared / patients,
            f"You stopped at {squared:g} / {patients}. That is the mean squared error. One step is left.",
        ),
        Mistake(
            "root before mean",
            math.sqrt(squared) / patients,
            f"You worked out √{squared:g} / {patients}. Take the mean first and the root last.",
        ),
        Mistake("MAE for RMSE", mae, "That is the MAE. Square each error before you average."),
        Mistake(
            "divided by n - 1",
            math.sqrt(squared / (patients - 1)),
            f"You divided by {patients - 1}. The RMSE divides by the number of patients, not by one less.",
        ),
    ]
    return Parts(
        prompt=setting,
        parts=[
            number(
                mae,
                mae_mistakes,
                decimals=2,
                unit=unit,
                prompt="What is the **mean absolute error** (MAE)?",
                solution=f"$({_summed(np.abs(residuals))}) / {patients} = {fixed(mae, 2)}$",
            ),
            number(
                rmse,
                rmse_mistakes,
                decimals=2,
                unit=unit,
                steps=2,
                prompt="What is the **root mean squared error** (RMSE)?",
                solution=rf"$\sqrt{{({_summed(residuals**2)}) / {patients}}} = {fixed(rmse, 2)}$",
            ),
        ],
        solution=f"The residuals, actual less predicted, are ${', '.join(map(str, residuals))}$.",
    )


@generator
def r_squared(rng: np.random.Generator, *, patients: Patients = 5) -> Number:
    """R² from a table of predictions."""
    actual, residuals, _, setting = _predictions(rng, patients)
    centre = int(actual.mean())
    deviations = actual - centre
    left, total = int((residuals**2).sum()), int((deviations**2).sum())
    require(left < 0.9 * total)
    predicted = actual - residuals
    require(np.ptp(predicted))
    return number(
        1 - left / total,
        [
            Mistake(
                "unexplained for explained",
                left / total,
                f"You worked out {left:g} / {total:g}. "
                "That is the share of the squared error that is left. R² is the share that is gone.",
            ),
            Mistake(
                "errors not squared",
                1 - np.abs(residuals).sum() / np.abs(deviations).sum(),
                "Square the residuals and the distances from the mean before you add them.",
            ),
            Mistake(
                "squared correlation for R²",
                np.corrcoef(actual, predicted)[0, 1] ** 2,
                "That is the squared correlation, which forgives predictions for being shifted or "
                "stretched. Compare the model's squared errors with those of predicting the mean.",
            ),
        ],
        prompt=paragraphs(setting, "What is the model's **R²** on these patients?"),
        solution=paragraphs(
            f"The model's squared errors add up to ${_summed(residuals**2)} = {left}$.",
            f"The actual values have a mean of {centre}. Predicting that for everyone would give "
            f"${_summed(deviations**2)} = {total}$.",
            f"$R^2 = 1 - {left} / {total} = {fixed(1 - left / total)}$",
        ),
    )


def _predictions(rng: np.random.Generator, patients: int) -> tuple[np.ndarray, np.ndarray, str, str]:
    """Return actual values with a whole mean, the residuals, their unit, and the prompt's table."""
    name, unit, low, high = pick(rng, _QUANTITIES)
    actual = rng.integers(low, high) + rng.integers(-14, 15, patients)
    actual[-1] -= actual.sum() % patients
    residuals = rng.integers(-9, 10, patients)
    require(residuals.min() < 0 < residuals.max())
    rows = zip(range(1, patients + 1), actual, actual - residuals, strict=True)
    setting = paragraphs(
        f"A model predicts the {name}, in {unit}, of {patients} test patients.",
        markdown_table(["Patient", "Actual", "Predicted"], rows),
    )
    return actual, residuals, unit, setting


def _summed(values: np.ndarray) -> str:
    return " + ".join(map(str, values))
