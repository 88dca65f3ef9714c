import re

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from exercises.generators import trees
from exercises.generators.support import impurities
from tests.exercises.generators.harness import checks, numbers, table


def impurity_of(counts, measure):
    counts = np.array(counts, float)
    total = counts.sum()
    if measure == "gini":
        # The chance that two patients, drawn with replacement, differ in class.
        return (counts * (total - counts)).sum() / total**2
    return entropy(counts, base=2) if measure == "entropy" else np.sort(counts)[:-1].sum() / total


def left_by(children, measure):
    return np.average([impurity_of(child, measure) for child in children], weights=np.sum(children, axis=1))


def children_in(prompt):
    return np.array([row[1:] for row in table(prompt)[1:]], int)


def measure_in(prompt):
    bold = re.search(r"\*\*.*", prompt)[0]
    return "gini" if "Gini" in bold else "error" if "error" in bold else "entropy"


def leaf_reached(shown, turn):
    nodes = shown.figures[0].table.rows
    node, *_, says = nodes[0]
    while branches := {row[2]: row for row in nodes if row[1] == node}:
        node, *_, says = branches[turn(says)]
    return f"Leaf {says[0]}"


@checks(trees.impurity, {}, {"measure": "entropy", "classes": 3}, {"measure": "error"})
def test_impurity(shown, **_):
    return impurity_of(table(shown.prompt)[1], measure_in(shown.prompt))


@checks(trees.split_impurity, {}, {"measure": "entropy", "branches": 3}, {"measure": "error", "branches": 4})
def test_split_impurity(shown, **_):
    return left_by(children_in(shown.prompt), measure_in(shown.prompt))


@checks(trees.information_gain, {}, {"measure": "gini", "branches": 3})
def test_information_gain(shown, **_):
    children = children_in(shown.prompt)
    if measure_in(shown.prompt) == "entropy":
        return mutual_info_score(None, None, contingency=children) / np.log(2)
    return impurity_of(children.sum(axis=0), "gini") - left_by(children, "gini")


@checks(trees.best_split, {}, {"measure": "entropy", "splits": 4})
def test_best_split(shown, **_):
    splits = {feature: [numbers(yes), numbers(no)] for feature, yes, no in table(shown.prompt)[1:]}
    return min(splits, key=lambda feature: left_by(splits[feature], measure_in(shown.prompt)))


@checks(trees.best_split_on_plot, {}, {"measure": "entropy"})
def test_best_split_on_plot(shown, **_):
    rows = np.array(shown.plot.table.rows)
    stump = DecisionTreeClassifier(criterion=measure_in(shown.prompt), max_depth=1)
    return stump.fit(rows[:, :1].astype(float), rows[:, 2]).tree_.threshold[0], 4


@pytest.mark.thorough
@checks(trees.follow_tree, {}, {"leaves": 4})
def test_follow_tree(shown, **_):
    patient = {feature.split()[0]: int(value) for feature, value in table(shown.prompt)[1:]}
    return leaf_reached(shown, lambda says: "yes" if patient[says.split()[0]] <= numbers(says)[0] else "no")


@checks(trees.follow_categorical_tree)
def test_follow_categorical_tree(shown):
    return leaf_reached(shown, dict(table(shown.prompt)[1:]).get)


@pytest.mark.parametrize(
    ("counts", "gini"),
    [
        *[((0, 6), 0), ((1, 5), 0.278), ((2, 4), 0.444), ((3, 3), 0.5), ((47, 48), 0.5), ((33, 48), 0.483)],
        *[((27, 9), 0.375), ((6, 39), 0.231), ((26, 2), 0.133), ((1, 7), 0.219), ((6, 20), 0.355)],
    ],
)
def test_gini_matches_the_course_figures(counts, gini):
    assert round(impurities.node(counts, "gini"), 3) == gini


@pytest.mark.parametrize(("counts", "bits"), [((0, 6), 0), ((1, 5), 0.65), ((2, 4), 0.918), ((3, 3), 1)])
def test_entropy_matches_the_course_figures(counts, bits):
    assert round(impurities.node(counts, "entropy"), 3) == bits


def test_a_split_matches_the_course_figures():
    children = [(14, 0), (33, 48)]
    assert round(impurities.weighted(children, "gini"), 3) == 0.412
    assert round(impurities.gain(children, "entropy"), 3) == 0.169
    assert impurities.gain(children, "entropy", impurities.by_hand) == pytest.approx(0.168)


def test_named_mistakes_hold_what_the_slip_really_gives():
    question = trees.split_impurity(np.random.default_rng(1), measure="entropy")
    children = children_in(question.prompt)
    sizes = children.sum(axis=1)
    slips = [
        ("unweighted children", entropy(children, base=2, axis=1).mean()),
        ("wrong log base", np.average(entropy(children, axis=1), weights=sizes)),
        ("wrong log base", np.average(entropy(children, base=10, axis=1), weights=sizes)),
        ("Gini for entropy", left_by(children, "gini")),
    ]
    for name, value in slips:
        assert (name, pytest.approx(value)) in [(r.mistake, r.value) for r in question.responses]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"measure": "gain"}, "`measure`.*'gini', 'entropy' or 'error', got 'gain'"),
        ({"classes": 9}, "4, got 9"),
    ],
)
def test_a_bad_parameter_is_named_with_what_is_allowed(parameters, message):
    with pytest.raises(ValueError, match=message):
        trees.impurity(np.random.default_rng(0), **parameters)
