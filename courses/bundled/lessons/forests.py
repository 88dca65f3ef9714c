"""The models and patterns are those of the lesson's questions, so the pictures match them."""

from functools import partial

import numpy as np
from scipy.stats import binom

from exercises.generators.support import candidates as models
from exercises.generators.support import patterns
from grader import plots
from grader.illustrations import Illustrations

NAMES = ("ill", "well")
SIGNATURES = {
    "Logistic regression": models.LOGISTIC,
    "Naive Bayes": models.BAYES,
    "SVM, radial kernel": models.RBF_SVM,
    "k-NN with k = 1": models.NEIGHBOUR,
    "Tree of depth 3": models.TREE,
    "Random forest": models.FOREST,
}
PATTERNS = {
    "A. Slanting gap": patterns.slant,
    "B. Four boxes": patterns.boxes,
    "C. Core and ring": patterns.core,
    "D. Tilted oval": patterns.tilted_oval,
    "E. Spiral": patterns.spiral,
    "F. Chequerboard": patterns.chequers,
}


def panel(points, classes, model, ax):
    if model:
        plots.regions(ax, plots.class_map(model.fit(points, classes), patterns.AXES, detail=2), patterns.AXES)
    plots.scatter(ax, points, classes, NAMES, size=4)


def generate(rng):
    # The text describes these very pictures, so every site draws the same ones.
    rng = np.random.default_rng(5)
    patients = patterns.draw(rng, patterns.bay, 60, strays=6)
    boundaries = plots.panels(
        {title: partial(panel, *patients, model) for title, model in SIGNATURES.items()},
        axes=patterns.AXES,
        alt="Six models fitted to the same 60 patients. "
        + " ".join(f"{title} draws {model.draws}." for title, model in SIGNATURES.items()),
    )
    shapes = plots.panels(
        {
            title: partial(panel, *patterns.draw(rng, pattern, 120, strays=0), None)
            for title, pattern in PATTERNS.items()
        },
        axes=patterns.AXES,
        alt="Six scatter plots of two classes. A: two thin clouds on either side of a diagonal. B: four "
        "rectangles, alike across the corners. C: a compact cloud inside a ring. D: a long oval on a "
        "diagonal, surrounded by the other class. E: two arms wound together. F: nine alternating squares.",
    )
    votes = {f"vote_of_{trees}": f"{binom.sf(trees // 2, trees, 0.7):.1%}" for trees in (3, 25)}
    return Illustrations(figures={"boundaries": boundaries, "patterns": shapes}, values=votes)
