"""A learning rate against the steps of gradient descent."""

import numpy as np

from exercises.generators.labs._lab import Lab, Position, axis
from exercises.generators.labs._lines import lines
from grader.generating import fixed

HOURS, GAINED = np.array([1, 2, 3]), np.array([3, 2, 7])
START, STEPS = 0.5, 6
RATES = np.arange(1, 24) / 100


def generate(rng: np.random.Generator) -> Lab:
    paths = [_descend(rate) for rate in RATES]
    bowl = np.linspace(-1.5, 5.5, 57)
    losses = [float(_loss(path)[-1]) for path in paths]
    return Lab(
        title="How long should a step be?",
        control="Learning rate",
        readings=["Weight after a step", "Final weight", "Final loss"],
        remarks=[
            "Too small: every step goes the right way, but six are not enough.",
            "About right: the weight settles at the bottom of the bowl.",
            "Too large: each step overshoots, so the weight swings from side to side.",
            "Diverging: each step lands higher up the far side than it began.",
        ],
        positions=[
            Position(
                label=fixed(rate, 2),
                at=rate,
                readings=[fixed(path[1], 2), fixed(path[-1], 2), fixed(loss, 2)],
                remark=_remark(path),
            )
            for rate, path, loss in zip(RATES, paths, losses, strict=True)
        ],
        start=1,
        panels=[
            lines(
                axis("Weight", -1.5, 5.5, range(-1, 6)),
                axis("Loss", 0, 60, range(0, 61, 20)),
                [np.column_stack([path, _loss(path)]) for path in paths],
                alt="The loss is a bowl with its bottom at a weight of 2. Six steps are drawn on it.",
                name="Steps",
                dots=True,
                guide=np.column_stack([bowl, _loss(bowl)]).round(2).tolist(),
                guide_name="Loss at each weight",
            ),
            {
                "type": "curves",
                "alt": "The loss after six steps, against the learning rate.",
                "x": axis("Learning rate", 0, 0.24, [0, 0.05, 0.1, 0.15, 0.2]),
                "y": axis(f"Loss after {STEPS} steps", 0, 60, range(0, 61, 20)),
                "series": [{"name": f"After {STEPS} steps", "values": np.round(losses, 4).tolist()}],
                "level": {"name": "At the start", "value": float(_loss(np.array([START]))[0])},
            },
        ],
        credit=f"Three simulated patients, and a model with one weight, which starts at {START}.",
    )


def _loss(weights: np.ndarray) -> np.ndarray:
    return ((np.outer(weights, HOURS) - GAINED) ** 2).mean(axis=1)


def _descend(rate: float) -> np.ndarray:
    weights = [START]
    for _ in range(STEPS):
        weights.append(weights[-1] - rate * 2 * ((weights[-1] * HOURS - GAINED) * HOURS).mean())
    return np.array(weights)


def _remark(path: np.ndarray) -> int:
    best = HOURS @ GAINED / (HOURS @ HOURS)
    if abs(path[-1] - best) < 0.05:
        return 1
    return 0 if path[1] < best else 2 + int(abs(path[-1] - best) > abs(START - best))
