"""The classifiers that questions offer, and how they are fitted, scored and compared in a picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from exercises.generators.support.patterns import AXES
from grader import plots
from grader.generating import markdown_table
from grader.questions import Figure

FOLDS = 5


@dataclass(frozen=True)
class Candidate:
    name: str
    text: str
    draws: str
    """The boundaries that it can draw, as the end of a sentence. It says nothing of any one plot."""
    make: Callable[[], Any]

    def fit(self, points: NDArray, classes: NDArray) -> plots.Predict:
        model = self.make().fit(_centred(points), classes)
        return lambda at: model.predict(_centred(at))


LOGISTIC = Candidate(
    "Logistic regression", "Logistic regression", "one straight line, at any angle", LogisticRegression
)
LINEAR_SVM = Candidate(
    "Linear SVM", "SVM with a linear kernel", "one straight line, at any angle", partial(SVC, kernel="linear")
)
QUADRATIC_SVM = Candidate(
    "Quadratic SVM",
    "SVM with a polynomial kernel of degree 2",
    "one simple curve, such as an oval, at any angle",
    partial(SVC, kernel="poly", degree=2, coef0=1, C=10),
)
RBF_SVM = Candidate(
    "RBF SVM", "SVM with a radial (RBF) kernel", "smooth curves that can bend many times", partial(SVC, C=10)
)
SMALL_TREE, TREE = (
    Candidate(
        "Decision tree",
        f"Decision tree of depth {depth}",
        f"at most {2**depth} rectangles, with sides parallel to the axes",
        partial(DecisionTreeClassifier, max_depth=depth, random_state=0),
    )
    for depth in (2, 3)
)
FOREST = Candidate(
    "Random forest",
    "Random forest of 15 deep trees",
    "many small steps, all parallel to the axes",
    partial(RandomForestClassifier, n_estimators=15, random_state=0),
)
NEIGHBOUR = Candidate(
    "k-NN",
    "k-nearest neighbours with k = 1",
    "a jagged outline at all angles, with a patch of its own class for every point, even a stray",
    partial(KNeighborsClassifier, n_neighbors=1),
)
BAYES = Candidate(
    "Naive Bayes",
    "Gaussian naive Bayes",
    "one simple curve, such as an oval, lined up with the axes: it cannot see features that vary together",
    GaussianNB,
)


def cross_validated(candidate: Candidate, points: NDArray, classes: NDArray) -> float:
    """Return the accuracy on held-out folds, as `cross_val_score` would at a greater cost."""
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(points, classes)
    hits = [
        candidate.fit(points[train], classes[train])(points[test]) == classes[test] for train, test in folds
    ]
    return float(np.concatenate(hits).mean())


def score_table(scores: Mapping[Candidate, float]) -> str:
    rows = [[c.text, f"{scores[c]:.0%}", c.draws] for c in sorted(scores, key=lambda c: -scores[c])]
    return markdown_table(["Model", "Accuracy", "It draws"], rows)


def comparison(
    maps: Mapping[Candidate, NDArray],
    scores: Mapping[Candidate, float],
    points: NDArray,
    classes: NDArray,
    names: Sequence[str],
) -> Figure:
    def draw(candidate: Candidate, ax: Axes) -> None:
        plots.regions(ax, maps[candidate], AXES)
        plots.scatter(ax, points, classes, names, size=3.5)

    ranked = sorted(scores, key=lambda c: -scores[c])
    return plots.panels(
        {f"{c.name}: {scores[c]:.0%}": partial(draw, c) for c in ranked},
        axes=AXES,
        alt="The same patients under each model's boundary. "
        + " ".join(f"{c.name} draws {c.draws}." for c in ranked),
        caption=f"Each model fitted to these patients, with its {FOLDS}-fold cross-validated accuracy. "
        f"It predicts {names[0]} where the plot is shaded.",
    )


def _centred(points: NDArray) -> NDArray:
    # Both features alike, so shapes are kept. A polynomial kernel is slow and lopsided far from the origin.
    return (points - 5) / 2.5
