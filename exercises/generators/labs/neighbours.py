"""The number of neighbours against the boundary that they draw."""

import numpy as np
from contourpy import contour_generator
from scipy.special import expit
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from exercises.generators.labs._fits import Patients, stage
from exercises.generators.labs._lab import Lab, Position, axis, percent

TRAINING, TEST = 120, 400
KS = (1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 61, 85, 119)
NEW_PATIENT = (38.1, 88)
GRID = 120


def generate(rng: np.random.Generator) -> Lab:
    rows = rng.uniform([35.1, 42], [39.9, 128], (TRAINING + TEST, 2)).round(2)
    # Risk rises in every direction from the usual values, so no straight line will do.
    unusual = np.hypot((rows[:, 0] - 37) / 1.7, (rows[:, 1] - 76) / 32)
    patients = Patients(
        axis("Temperature (°C)", 35, 40, range(35, 41)),
        axis("Pulse (beats a minute)", 40, 130, range(40, 131, 20)),
        ("Admitted", "Sent home"),
        rows,
        rng.random(len(rows)) < expit(5.5 * (unusual - 1)),
        TRAINING,
    )
    train, ill = patients.train
    scaler = StandardScaler().fit(train)
    search = NearestNeighbors(n_neighbors=KS[-1], algorithm="brute").fit(scaler.transform(train))

    def nearest(points: np.ndarray) -> np.ndarray:
        return search.kneighbors(scaler.transform(points), return_distance=False)

    def shares(points: np.ndarray) -> np.ndarray:
        """Return the positive share of the vote, with a row for each k. One search serves them all."""
        return (ill[nearest(points)].cumsum(axis=1)[:, np.subtract(KS, 1)] / KS).T

    low, high = patients.corners
    xs, ys = np.meshgrid(*np.linspace(low, high, GRID).T)
    outlines = [
        [patients.outline(ring) for ring in _rings(xs, ys, share.reshape(xs.shape))]
        for share in shares(np.column_stack([xs.ravel(), ys.ravel()]))
    ]
    predictions = list(shares(rows) > 0.5)
    accuracies = [patients.accuracies(predicted) for predicted in predictions]
    [voters] = nearest(np.array([NEW_PATIENT]))
    ks = axis("Neighbours, k", -0.5, len(KS) - 0.5, [])
    ks["ticks"] = [[index, str(k)] for index, k in enumerate(KS)][::2]
    return Lab(
        title="How many neighbours should vote?",
        control="Neighbours, k",
        readings=["Training accuracy", "Test accuracy", "Votes to admit the new patient"],
        remarks=[
            "Too few: a single unusual patient claims an island, and the boundary follows the noise.",
            "About right: odd patients are outvoted, and the boundary keeps the shape of the pattern.",
            "Too many: distant patients outvote near ones, and the pattern fades into the larger class.",
        ],
        positions=[
            Position(
                label=str(k),
                at=index,
                readings=[*map(percent, accuracies[index]), f"{ill[voters[:k]].sum()} of {k}"],
                remark=stage(accuracies, index),
            )
            for index, k in enumerate(KS)
        ],
        start=0,
        panels=[
            patients.regions(
                outlines, predictions, asked={"at": NEW_PATIENT, "voters": voters.tolist(), "ks": KS}
            ),
            patients.curves(ks, predictions),
        ],
        credit=f"Simulated patients: {TRAINING} to train on and {TEST} to test. Both features are "
        "standardised before distances are measured.",
    )


def _rings(xs: np.ndarray, ys: np.ndarray, share: np.ndarray) -> list[np.ndarray]:
    """Return the outlines of where the positive class wins, keeping only the ends of straight runs."""
    contours = contour_generator(xs, ys, (share > 0.5).astype(float), fill_type="OuterOffset")
    rings = []
    for points, offsets in zip(*contours.filled(0.5, 2), strict=True):
        for closed in np.split(points, offsets[1:-1]):
            steps = np.diff(closed, axis=0)
            rings.append(closed[:-1][~np.isclose(steps, np.roll(steps, 1, axis=0)).all(axis=1)])
    return rings
