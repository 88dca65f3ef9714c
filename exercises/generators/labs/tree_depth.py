"""A tree's depth against its training and test accuracy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from exercises.generators.labs._fits import Patients, stage
from exercises.generators.labs._lab import Lab, Position, axis, percent

TRAINING, TEST = 160, 400
DEPTHS = range(1, 13)


def generate(rng: np.random.Generator) -> Lab:
    rows = rng.uniform([72, 18.5], [178, 41.5], (TRAINING + TEST, 2)).round(1)
    glucose, bmi = rows.T
    risk = expit((glucose - 125) / 14 + (bmi - 30) / 3.4)
    patients = Patients(
        axis("Glucose (mg/dL)", 70, 180, range(80, 181, 20)),
        axis("BMI (kg/m²)", 18, 42, range(20, 41, 5)),
        ("Diabetes", "No diabetes"),
        rows,
        rng.random(len(rows)) < risk,
        TRAINING,
    )
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*patients.train) for depth in DEPTHS]
    predictions = [tree.predict(rows) for tree in trees]
    accuracies = [patients.accuracies(predicted) for predicted in predictions]
    leaves = [list(_leaves(tree.tree_, 0, patients.corners)) for tree in trees]
    return Lab(
        title="How deep should the tree grow?",
        control="Greatest depth",
        readings=["Training accuracy", "Test accuracy", "Gap", "Leaves"],
        remarks=[
            "Too simple: so few questions miss the pattern, in training and test patients alike.",
            "About right: the tree does about as well on new patients as at any depth.",
            "Overfitted: the extra leaves fit the training patients' noise, and new patients fare worse.",
        ],
        positions=[
            Position(
                label=str(depth),
                at=depth,
                readings=[
                    percent(train),
                    percent(test),
                    f"{int(percent(train)[:-1]) - int(percent(test)[:-1])} points",
                    str(len(leaves[index])),
                ],
                remark=stage(accuracies, index),
            )
            for index, (depth, (train, test)) in enumerate(zip(DEPTHS, accuracies, strict=True))
        ],
        start=0,
        panels=[
            patients.regions(
                [[patients.outline(box) for box, ill in tree if ill] for tree in leaves], predictions
            ),
            patients.curves(axis("Greatest depth", 0.5, DEPTHS[-1] + 0.5, DEPTHS), predictions),
        ],
        credit=f"Simulated patients: {TRAINING} to train on and {TEST} to test.",
    )


def _leaves(tree: Any, node: int, corners: np.ndarray) -> Iterator[tuple[np.ndarray, bool]]:
    """Return each leaf's rectangle, and whether it predicts the positive class."""
    if tree.children_left[node] < 0:
        (left, bottom), (right, top) = corners
        box = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        yield box, bool(tree.value[node].argmax())
        return
    for child, moved in ((tree.children_left[node], 1), (tree.children_right[node], 0)):
        inner = corners.copy()
        inner[moved, tree.feature[node]] = tree.threshold[node]
        yield from _leaves(tree, child, inner)
