"""A ridge penalty against a flexible curve and its errors."""

import numpy as np

from exercises.generators.labs._fits import stage
from exercises.generators.labs._lab import Lab, Position, axis
from exercises.generators.labs._lines import Doses
from grader.generating import fixed

POWERS = np.arange(-12, 7) / 2
CENTRES = np.linspace(0, 10, 20)


def generate(rng: np.random.Generator) -> Lab:
    doses = Doses(rng, 20)
    dose, response = doses.train
    # Ridge in closed form. Centring leaves the intercept out of the penalty.
    centre = _bumps(dose).mean(axis=0)
    X, y = _bumps(dose) - centre, response - response.mean()
    fits = [np.linalg.solve(X.T @ X + 10**power * np.eye(len(CENTRES)), X.T @ y) for power in POWERS]

    def predict(at: np.ndarray) -> np.ndarray:
        return response.mean() + np.array(fits) @ (_bumps(at) - centre).T

    train, test = (
        np.sqrt(((predict(at) - actual) ** 2).mean(axis=1)) for at, actual in (doses.train, doses.test)
    )
    scores = list(zip(-train, -test, strict=True))
    x = axis("Alpha", -6.3, 3.3, []) | {"ticks": [[-6, "0.000001"], [-3, "0.001"], [0, "1"], [3, "1000"]]}
    return Lab(
        title="How strong should the penalty be?",
        control="Alpha",
        readings=["Training RMSE", "Test RMSE", "Largest weight"],
        remarks=[
            "High variance: large weights bend the curve to suit each training patient.",
            "About right: the curve follows the pattern and lets the noise go.",
            "High bias: the weights are too small to draw the pattern.",
        ],
        positions=[
            Position(
                label=np.format_float_positional(10**power, 1, fractional=False, trim="-"),
                at=power,
                readings=[fixed(train[index], 2), fixed(test[index], 2), fixed(np.abs(fits[index]).max(), 2)],
                remark=stage(scores, index),
            )
            for index, power in enumerate(POWERS)
        ],
        start=0,
        panels=[doses.fits(list(predict(doses.grid))), doses.errors(x, train.tolist(), test.tolist())],
        credit=f"{doses.credit} The model is a weighted sum of {len(CENTRES)} bell-shaped bumps.",
    )


def _bumps(dose: np.ndarray) -> np.ndarray:
    return np.exp(-((dose[:, None] - CENTRES) ** 2))
