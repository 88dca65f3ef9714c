import numpy as np
from sklearn.datasets import make_circles
from sklearn.tree import DecisionTreeClassifier

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Table

DEPTHS = range(1, 13)
FOLDS = 5


def depth_figure(training, validation):
    def draw(ax):
        ax.plot(DEPTHS, training, "^-", label="training")
        ax.plot(DEPTHS, validation, "o--", label="validation")
        ax.set_xticks(DEPTHS)
        ax.grid(axis="y")

    rows = [[f"{value:.0f}" for value in row] for row in zip(DEPTHS, training, validation, strict=True)]
    return plots.plot(
        draw,
        alt="Training accuracy climbs to 100% with depth. Validation accuracy rises, peaks early and falls.",
        x_label="Depth",
        y_label="Accuracy (%)",
        table=Table(header=["Depth", "Training (%)", "Validation (%)"], rows=rows),
    )


def folds_figure():
    def draw(ax):
        for turn, fold in np.ndindex(FOLDS, FOLDS):
            word, colour = ("score", plots.COLOURS[0]) if fold == turn else ("fit", plots.COLOURS[1])
            ax.bar(fold + 1, 0.8, 0.92, turn + 0.6, color=colour, alpha=0.45 if fold == turn else 0.12)
            ax.text(fold + 1, turn + 1, word, ha="center", va="center")
        ax.set(xticks=range(1, FOLDS + 1), yticks=range(1, FOLDS + 1))
        ax.invert_yaxis()

    return plots.plot(
        draw,
        alt="A grid of five rounds by five folds. In round 1, fold 1 is scored and the others are fitted; "
        "in round 2, fold 2 is scored; and so on.",
        x_label="Fold",
        y_label="Round",
    )


def generate(rng):
    # The text describes this very curve, so every site draws the same one.
    X, y = make_circles(2300, noise=0.3, factor=0.35, random_state=5)
    trees = [
        DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X[:300], y[:300]) for depth in DEPTHS
    ]
    training = [100 * tree.score(X[:300], y[:300]) for tree in trees]
    validation = [100 * tree.score(X[300:], y[300:]) for tree in trees]
    best = int(np.argmax(validation))
    return Illustrations(
        figures={"depth": depth_figure(training, validation), "folds": folds_figure()},
        values={
            "best_depth": str(DEPTHS[best]),
            "best_validation": f"{validation[best]:.0f}%",
            "deep_training": f"{training[-1]:.0f}%",
            "deep_validation": f"{validation[-1]:.0f}%",
        },
    )
