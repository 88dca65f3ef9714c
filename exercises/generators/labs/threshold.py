"""A threshold against the confusion matrix and the point on the ROC curve."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import auc, roc_curve

from exercises.generators.labs._lab import Lab, Position, axis, percent
from grader.generating import fixed

ILL, WELL = 50, 100
THRESHOLDS = np.arange(101) / 100
FIFTHS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def generate(rng: np.random.Generator) -> Lab:
    ill = np.repeat([True, False], [ILL, WELL])
    trained, tested = rng.normal(size=(2, len(ill), 2)) + np.outer(ill, [1.3, 0.9])
    scores = LogisticRegression().fit(trained, ill).predict_proba(tested)[:, 1].round(4)
    alarms, found, cuts = roc_curve(ill, scores, drop_intermediate=False)
    # The curve's last point whose cut is still at or above each threshold.
    points = (cuts >= THRESHOLDS[:, None]).sum(axis=1) - 1
    counts = [(round(found[point] * ILL), round(alarms[point] * WELL)) for point in points]
    return Lab(
        title="Where should the threshold go?",
        control="Threshold",
        readings=["Sensitivity", "Specificity", "False-positive rate", "Precision"],
        remarks=[
            "A low threshold misses few ill patients, at the price of many false alarms.",
            "A trade: moving right spares some false alarms and misses more ill patients.",
            "A high threshold raises few false alarms, but misses most ill patients.",
        ],
        positions=[
            Position(
                label=fixed(threshold, 2),
                at=threshold,
                readings=[
                    percent(tp / ILL),
                    percent(1 - fp / WELL),
                    percent(fp / WELL),
                    percent(tp / (tp + fp)) if tp + fp else "undefined",
                ],
                remark=(tp < 0.9 * ILL) + (tp < 0.5 * ILL),
            )
            for threshold, (tp, fp) in zip(THRESHOLDS, counts, strict=True)
        ],
        start=50,
        panels=[
            {
                "type": "scores",
                "alt": "Each patient's score, the ill above the healthy, cut by the threshold.",
                "x": axis("The model's probability of illness", -0.02, 1.02, FIFTHS),
                "classes": ["Actually ill", "Actually healthy"],
                "scores": [scores[ill].tolist(), scores[~ill].tolist()],
            },
            {"type": "matrix", "counts": [[tp, ILL - tp, fp, WELL - fp] for tp, fp in counts]},
            {
                "type": "roc",
                "alt": "The ROC curve, with the threshold's point on it.",
                "x": axis("False-positive rate", -0.03, 1.03, (0, 0.5, 1), ".0%"),
                "y": axis("Sensitivity", -0.03, 1.03, (0, 0.5, 1), ".0%"),
                "curve": np.column_stack([alarms, found]).round(4).tolist(),
                "points": points.tolist(),
                "area": fixed(auc(alarms, found), 2),
            },
        ],
        credit=f"Simulated test patients, {ILL} ill and {WELL} healthy, scored by a logistic regression. "
        "A patient who scores at or above the threshold is predicted ill.",
    )
