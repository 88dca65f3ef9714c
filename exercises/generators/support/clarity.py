"""Which models a question offers, and when the right one is plain to see."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from exercises.generators.support import patterns
from exercises.generators.support.candidates import (
    BAYES,
    FOREST,
    LINEAR_SVM,
    LOGISTIC,
    NEIGHBOUR,
    QUADRATIC_SVM,
    RBF_SVM,
    SMALL_TREE,
    TREE,
    Candidate,
)
from grader.generating import pick, sample

OPTIONS = 4


@dataclass(frozen=True)
class Contest:
    """A pattern, the model that suits it, and the models that anyone can see do not."""

    winner: Candidate
    pattern: patterns.Pattern
    rivals: tuple[Candidate, ...]
    share: float
    reason: str


# A rival that could draw the pattern faces strays, which it overfits. The shares make each model the key
# about one time in four that it is offered: one that is seldom a fair wrong option must seldom be the key.
CONTESTS = (
    Contest(
        LOGISTIC,
        patterns.slant,
        (SMALL_TREE, BAYES, NEIGHBOUR, FOREST),
        0.25,
        "The classes lie on either side of one narrow, slanting gap, which a straight line follows.",
    ),
    Contest(
        SMALL_TREE,
        patterns.boxes,
        (LOGISTIC, BAYES, NEIGHBOUR),
        0.2,
        "The classes fill four upright rectangles, which two levels of splits cut out.",
    ),
    Contest(
        BAYES,
        patterns.core,
        (LOGISTIC, SMALL_TREE, NEIGHBOUR),
        0.2,
        "The classes share a centre and differ in spread on both axes, so an oval parts them.",
    ),
    Contest(
        NEIGHBOUR,
        patterns.spiral,
        (LOGISTIC, SMALL_TREE, BAYES, QUADRATIC_SVM),
        0.2,
        "No simple shape parts the two arms, but a point's nearest neighbour shares its class.",
    ),
    Contest(
        QUADRATIC_SVM,
        patterns.tilted_oval,
        (LOGISTIC, SMALL_TREE, BAYES, NEIGHBOUR),
        0.08,
        "One class fills a tilted oval, which takes a curve that can lie at an angle to the axes.",
    ),
    Contest(
        FOREST,
        patterns.chequers,
        (LOGISTIC, SMALL_TREE, BAYES, QUADRATIC_SVM),
        0.07,
        "The classes fill nine rectangles, which takes many splits parallel to the axes.",
    ),
)


def contest(rng: np.random.Generator) -> tuple[Contest, list[Candidate]]:
    """Return a contest and the models on offer, winner first."""
    chosen = CONTESTS[rng.choice(len(CONTESTS), p=[contest.share for contest in CONTESTS])]
    # The two draw the same boundary, so one stands in for the other and they never meet.
    line = pick(rng, (LOGISTIC, LINEAR_SVM))
    offered = [chosen.winner, *sample(rng, chosen.rivals, OPTIONS - 1)]
    return chosen, [line if candidate is LOGISTIC else candidate for candidate in offered]


def line_up(rng: np.random.Generator) -> list[Candidate]:
    """Return models whose boundaries can be told apart, in a random order."""
    line_ups = combinations((LOGISTIC, RBF_SVM, TREE, NEIGHBOUR, BAYES, FOREST), OPTIONS)
    # A radial kernel can draw any curve that naive Bayes can.
    return sample(
        rng, pick(rng, [models for models in line_ups if not {RBF_SVM, BAYES} <= set(models)]), OPTIONS
    )


def difference(first: NDArray, second: NDArray, points: NDArray) -> float:
    """Return the share of the area around the points on which two class maps disagree."""
    marked = np.zeros(first.shape, bool)
    columns, rows = (points * (len(first) - 1) / patterns.AXES.x[1]).astype(int).T
    marked[rows, columns] = True
    return float(np.mean((first != second)[ndimage.maximum_filter(marked, len(first) // 10)]))


def shows_its_hand(candidate: Candidate, found: NDArray) -> bool:
    """Return whether a class map has the marks of this model that no other model on offer leaves."""
    if not 0.2 < found.mean() < 0.8:
        return False
    edge = np.argwhere(ndimage.maximum_filter(found, 2) != ndimage.minimum_filter(found, 2)) / len(found)
    spread, directions = np.linalg.eigh(np.cov(edge.T))
    if candidate is LOGISTIC:
        # Near an axis, a line could be a tree's single split.
        return bool(abs(directions).min() > np.sin(np.radians(20)))
    if np.sqrt(spread[0]) < 0.08:
        return False
    cuts = sum(np.diff(found, axis=axis).any(axis=1 - axis).sum() for axis in (0, 1))
    patches = sum(ndimage.label(found == label)[1] for label in (0, 1))
    if candidate is TREE:
        # Islands and slivers would suggest a forest.
        return bool(cuts <= 4 and patches == 2)
    if candidate is FOREST:
        # A tree of depth 3 has seven splits in all.
        return bool(cuts >= 25)
    if candidate is NEIGHBOUR:
        return bool(patches >= 4)
    return bool(patches <= 3)
