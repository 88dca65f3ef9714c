"""The two panels of a lab that fits one model for each position: its regions, and its accuracies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exercises.generators.labs._lab import Panel, axis

# Outlines are stored in whole thousandths of the plot, which keeps them small.
GRAIN = 1000


@dataclass(frozen=True)
class Patients:
    x: dict[str, Any]
    y: dict[str, Any]
    # The positive class first.
    classes: tuple[str, str]
    rows: np.ndarray
    ill: np.ndarray
    # The first rows train, and the rest test.
    training: int

    @property
    def train(self) -> tuple[np.ndarray, np.ndarray]:
        return self.rows[: self.training], self.ill[: self.training]

    @property
    def corners(self) -> np.ndarray:
        return np.array([[self.x[end], self.y[end]] for end in ("low", "high")], float)

    def outline(self, points: np.ndarray) -> list[int]:
        low, high = self.corners
        return np.rint((points - low) / (high - low) * GRAIN).astype(int).ravel().tolist()

    def accuracies(self, predicted: np.ndarray) -> tuple[float, float]:
        right = predicted == self.ill
        return float(right[: self.training].mean()), float(right[self.training :].mean())

    def regions(self, outlines: Sequence[object], predictions: Sequence[np.ndarray], **more: object) -> Panel:
        """Return the panel. For each position, `outlines` enclose where the model predicts positive."""
        return {
            "type": "regions",
            "alt": f"Patients by {self.x['label']} and {self.y['label']}, over the regions where the model "
            f"predicts {self.classes[0].lower()}.",
            "x": self.x,
            "y": self.y,
            "classes": self.classes,
            "rows": self.rows.tolist(),
            "ill": self.ill.astype(int).tolist(),
            "training": self.training,
            "outlines": outlines,
            "wrong": [np.flatnonzero(predicted != self.ill).tolist() for predicted in predictions],
            **more,
        }

    def curves(self, x: dict[str, Any], predictions: Sequence[np.ndarray]) -> Panel:
        train, test = np.round([self.accuracies(predicted) for predicted in predictions], 4).T.tolist()
        return {
            "type": "curves",
            "alt": f"Training and test accuracy against {x['label']}.",
            "x": x,
            "y": axis("Accuracy", 0.48, 1.02, [0.5, 0.6, 0.7, 0.8, 0.9, 1], ".0%"),
            "series": [{"name": "Test", "values": test}, {"name": "Training", "values": train}],
        }


def stage(accuracies: Sequence[tuple[float, float]], index: int) -> int:
    """Return 0 before the positions that test best, 1 among them and 2 after."""
    tests = [test for _, test in accuracies]
    # A few hundred test patients cannot tell accuracies apart that are closer than this.
    good = [place for place, test in enumerate(tests) if test >= max(tests) - 0.03]
    return (index >= good[0]) + (index > good[-1])
