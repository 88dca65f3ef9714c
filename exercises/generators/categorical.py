"""Choosing a classifier for a table of yes-or-no features. The key comes from fitting both models."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from exercises.generators.support import impurities
from exercises.generators.support.settings import CONDITIONS, YES_OR_NO
from grader.generating import generator, markdown_table, paragraphs, pick, redraw, require, sample
from grader.questions import Choice, Option

_ROWS = np.array(list(product((0, 1), repeat=3)))
_A, _B, _C = _ROWS.T == 1
# By whether naive Bayes and a tree of depth 2 can follow them: each option, and which rows are positive.
_PATTERNS = {
    (True, False): ("Only naive Bayes", [_ROWS.sum(axis=1) >= 2, _A & (_B | _C), _A | (_B & _C)]),
    (False, True): ("Only the tree of depth 2", [_A ^ _B]),
    (True, True): ("Both of them", [_A & _B, _A | _B]),
    (False, False): ("Neither of them", [_A ^ _B ^ _C, _ROWS.sum(axis=1) == 1, _A ^ (_B & _C)]),
}
# The least log-odds by which naive Bayes decides a row, so that smoothing cannot change its answer.
_MARGIN = 0.15


@generator
def which_fits(rng: np.random.Generator) -> Choice:
    """Whether naive Bayes, a shallow tree, both or neither can follow a table of categories."""
    names = pick(rng, CONDITIONS).classes
    features = sample(rng, YES_OR_NO, 3)
    key = bayes_fits, tree_fits = pick(rng, list(_PATTERNS))
    # Which feature plays which part in the pattern.
    ill = pick(rng, _PATTERNS[key][1]).reshape(2, 2, 2).transpose(rng.permutation(3)).ravel()

    def draw() -> tuple[NDArray, NDArray, NDArray]:
        most, few = rng.integers(12, 60, 8), rng.integers(0, 5, 8)
        counts = np.where(ill[:, None], np.column_stack([most, few]), np.column_stack([few, most]))
        odds = _bayes_log_odds(counts)
        require(((odds > 0) == ill).all() == bayes_fits and abs(odds).min() > _MARGIN)
        tree = _tree(counts, np.ones(8, bool), depth=2)
        require((tree == ill).all() == tree_fits)
        return counts, odds > 0, tree

    counts, bayes, tree = redraw(draw)
    answers = np.array(["no", "yes"])[_ROWS].tolist()
    rows = [[*answers[n], *counts[n]] for n in range(8)]
    calls = [[n + 1, *(names[0 if says[n] else 1] for says in (ill, bayes, tree))] for n in range(8)]
    return Choice(
        prompt=paragraphs(
            f"The table counts {counts.sum()} simulated patients by three yes-or-no features.",
            markdown_table([*features, *map(str.capitalize, names)], rows),
            "Naive Bayes and a decision tree of depth 2 are each fitted to these patients. "
            "Which can predict **the commoner class in every one of the eight rows**?",
        ),
        options=[_option(claim, key) for claim in _PATTERNS],
        shuffle=False,
        solution=paragraphs(
            f"**{_PATTERNS[key][0]}.** {_about_bayes(ill, features, names[0])} {_about_tree(ill, features)}",
            markdown_table(["Row, from the top", "Commoner class", "Naive Bayes", "Tree"], calls),
        ),
    )


def _bayes_log_odds(counts: NDArray) -> NDArray:
    """Return each row's log odds of the first class under naive Bayes, with add-one smoothing."""
    totals = counts.sum(axis=0)
    yes = (_ROWS.T @ counts + 1) / (totals + 2)
    scores = np.log(totals) + _ROWS @ np.log(yes) + (1 - _ROWS) @ np.log(1 - yes)
    return scores[:, 0] - scores[:, 1]


def _tree(counts: NDArray, here: NDArray, depth: int) -> NDArray:
    """Return which of the rows `here` a greedy Gini tree calls positive."""
    if not depth:
        ill, well = counts[here].sum(axis=0)
        require(ill != well)
        return here & (ill > well)
    splits = [(here & yes, here & ~yes) for yes in (_A, _B, _C) if 0 < (here & yes).sum() < here.sum()]
    left, right = min(
        splits, key=lambda sides: impurities.weighted([counts[s].sum(axis=0).tolist() for s in sides], "gini")
    )
    return _tree(counts, left, depth - 1) | _tree(counts, right, depth - 1)


def _option(claim: tuple[bool, bool], key: tuple[bool, bool]) -> Option:
    text = _PATTERNS[claim][0]
    if claim == key:
        return Option(text=text, correct=True)
    # Both hints for every wrong option, as one alone would say which half of the answer to change.
    return Option(
        text=text,
        mistake="misjudged a model's reach",
        feedback="For naive Bayes, ask whether each feature always pushes towards the same class. "
        "For the tree, ask whether two questions always settle the class.",
    )


def _about_bayes(ill: NDArray, features: list[str], positive: str) -> str:
    for column, feature in enumerate(features):
        pairs = list(zip(*(np.flatnonzero(_ROWS[:, column] == answer) for answer in (0, 1)), strict=True))
        towards = [f"row {no + 1} to row {yes + 1}" for no, yes in pairs if ill[yes] > ill[no]]
        away = [f"row {no + 1} to row {yes + 1}" for no, yes in pairs if ill[yes] < ill[no]]
        if towards and away:
            return (
                f"A yes for *{feature}* pushes towards *{positive}* from {towards[0]}, but away from it "
                f"from {away[0]}. Naive Bayes gives each feature one direction, so it cannot follow that."
            )
    return f"A yes never pushes away from *{positive}*, so the evidence adds up as naive Bayes expects."


def _about_tree(ill: NDArray, features: list[str]) -> str:
    def settles(column: int, rows: NDArray) -> bool:
        return all(len(set(ill[rows & (_ROWS[:, column] == answer)])) == 1 for answer in (0, 1))

    for first, feature in enumerate(features):
        halves = [_ROWS[:, first] == answer for answer in (0, 1)]
        if all(any(settles(then, half) for then in range(3) if then != first) for half in halves):
            return f"Once a tree has asked about *{feature}*, one more question at most settles the class."
    return "Whichever feature a tree asks about first, one branch still needs both others: that is depth 3."
