"""What makes a simulated cohort one site's own.

The generators' source is public, so a model trained on a pasted generator must do worse than one trained on
the site's rows. Neither of these changes how hard the task is, so one set of thresholds suits every site.
"""

import numpy as np


def site_weights(rng: np.random.Generator, count: int, spread: float = 0.7) -> np.ndarray:
    """Return factors for `count` effects, evenly spaced within `spread` of 1, in a drawn order."""
    return rng.permutation(np.linspace(1 - spread, 1 + spread, count))


def site_shift(rng: np.random.Generator) -> float:
    """Return how far this site's readings run high or low, in standard deviations. It is never near 0."""
    return float(rng.choice([-1, 1]) * rng.uniform(0.5, 1))
