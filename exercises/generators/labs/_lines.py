"""The panels of a lab that draws a different line at each position."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from exercises.generators.labs._lab import Panel, axis

Axis = dict[str, Any]


def lines(x: Axis, y: Axis, drawn: Sequence[np.ndarray], *, alt: str, name: str, **more: object) -> Panel:
    """Return a panel with one of `drawn`, a line's points, for each position.

    `more` may hold `points` (patients), `guide` (a dashed line) and `guide_name`. With `dots` the line's
    points are marked, and with `feet` each patient is joined to their own place on it.
    """
    low, high = ([x[end], y[end]] for end in ("low", "high"))
    clipped = [np.clip(line, low, high).round(2).tolist() for line in drawn]
    return {"type": "lines", "alt": alt, "x": x, "y": y, "name": name, "lines": clipped, **more}


class Doses:
    """Simulated patients whose response rises with a dose and then falls."""

    x = axis("Dose (mg)", 0, 10, range(0, 11, 2))
    y = axis("Response", -1, 11, range(0, 11, 2))
    grid = np.linspace(0, 10, 101)

    def __init__(self, rng: np.random.Generator, training: int) -> None:
        self.train = self._patients(rng, np.linspace(0.1, 9.9, training))
        self.test = self._patients(rng, rng.uniform(0.1, 9.9, 1000))
        self.credit = f"Simulated patients: {training} to train on and 1,000 to test."

    @staticmethod
    def truth(dose: np.ndarray) -> np.ndarray:
        return 2 + 6 * np.exp(-(((dose - 6) / 2.6) ** 2))

    def _patients(self, rng: np.random.Generator, dose: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return dose.round(2), rng.normal(self.truth(dose), 1).round(2)

    def fits(self, predictions: Sequence[np.ndarray]) -> Panel:
        """Return the panel of the training patients under `predictions`, each made on `grid`."""
        return lines(
            self.x,
            self.y,
            [np.column_stack([self.grid, predicted]) for predicted in predictions],
            alt="The training patients' responses against their doses, with the model's curve.",
            name="Model",
            points=np.column_stack(self.train).tolist(),
            guide=np.column_stack([self.grid, self.truth(self.grid)]).round(2).tolist(),
            guide_name="True curve",
        )

    @staticmethod
    def errors(x: Axis, train: Sequence[float], test: Sequence[float]) -> Panel:
        series = {"Test": test, "Training": train}
        return {
            "type": "curves",
            "alt": f"Training and test RMSE against {x['label']}.",
            "x": x,
            "y": axis("RMSE", 0, 2.6, [0, 0.5, 1, 1.5, 2, 2.5]),
            "series": [{"name": name, "values": np.round(each, 4).tolist()} for name, each in series.items()],
        }
