"""A line's direction against the variance of the patients' places along it."""

import numpy as np

from exercises.generators.labs._lab import Lab, Position, axis, percent
from exercises.generators.labs._lines import lines

PATIENTS = 40
ANGLES = np.arange(0, 181, 5)


def generate(rng: np.random.Generator) -> Lab:
    rows = rng.normal(size=(PATIENTS, 1)) + rng.normal(0, 0.5, (PATIENTS, 2))
    rows = ((rows - rows.mean(axis=0)) / rows.std(axis=0)).round(2)
    directions = np.column_stack([np.cos(np.radians(ANGLES)), np.sin(np.radians(ANGLES))])
    places = directions @ rows.T
    shares = places.var(axis=1) / rows.var(axis=0).sum()
    return Lab(
        title="Which direction keeps the most?",
        control="Angle",
        readings=["Variance kept", "Variance lost"],
        remarks=[
            "Turn the line until the patients' places on it are as spread out as they can be.",
            "The first principal component: the widest spread along the line, and the shortest drops to it.",
            "The second component: at right angles to the first, it holds what the first leaves out.",
        ],
        positions=[
            Position(
                label=f"{angle}°",
                at=angle,
                readings=[percent(share, 1), percent(1 - share, 1)],
                remark=int(share == shares.max()) + 2 * int(share == shares.min()),
            )
            for angle, share in zip(ANGLES, shares, strict=True)
        ],
        start=0,
        panels=[
            lines(
                axis("Weight, standardised", -3.5, 3.5, range(-3, 4)),
                axis("Waist, standardised", -3.5, 3.5, range(-3, 4)),
                [np.outer([-3.5, 3.5], direction) for direction in directions],
                alt="Patients in a slanting cloud, each joined to the nearest point of a line through it.",
                name="The line",
                points=rows.tolist(),
                feet=[np.outer(*each).round(2).tolist() for each in zip(places, directions, strict=True)],
            ),
            {
                "type": "curves",
                "alt": "The share of the variance that the line keeps, against its angle.",
                "x": axis("Angle (degrees)", -5, 185, range(0, 181, 45)),
                "y": axis("Variance kept", 0, 1, (0, 0.25, 0.5, 0.75, 1), ".0%"),
                "series": [{"name": "Variance kept", "values": shares.round(4).tolist()}],
            },
        ],
        credit=f"{PATIENTS} simulated patients.",
    )
