"""The solutions that lessons 5 to 8 take their expected values from."""

import runpy

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from courses.spec.bundled import BUNDLED


def solution(slug, name):
    return runpy.run_path(str(BUNDLED / "exercises" / slug / "solution.py"))[name]


def test_knn_agrees_with_scikit_learn():
    rng, predict = np.random.default_rng(0), solution("write-knn", "knn_predict")
    points, labels, new = rng.random((40, 3)), rng.integers(0, 2, 40), rng.random((30, 3))
    for k in (1, 3, 9):
        expected = KNeighborsClassifier(k).fit(points, labels).predict(new)
        assert [predict(points, labels, each, k) for each in new] == list(expected)


def test_knn_breaks_ties_as_its_prompt_says():
    predict = solution("write-knn", "knn_predict")
    assert predict([[2], [-2]], ["b", "a"], [0], 1) == "b"
    assert predict([[5], [1], [3], [2], [4]], ["a", "b", "a", "c", "c"], [0], 5) == "c"


@pytest.mark.parametrize("alpha", [0.5, 1, 2])
def test_naive_bayes_agrees_with_scikit_learn(alpha):
    rng, posteriors = np.random.default_rng(0), solution("write-naive-bayes", "naive_bayes")
    rows, labels, new = rng.integers(0, 2, (25, 4)), rng.integers(0, 3, 25), [1, 0, 0, 1]
    expected = BernoulliNB(alpha=alpha).fit(rows, labels).predict_proba([new])[0]
    assert posteriors(rows, labels, new, alpha) == pytest.approx(dict(enumerate(expected)))


@pytest.mark.parametrize(
    ("counts", "gini", "bits"),
    [((0, 6), 0, 0), ((1, 5), 0.278, 0.65), ((2, 4), 0.444, 0.918), ((3, 3), 0.5, 1)],
)
def test_impurities_match_the_course_figures(counts, gini, bits):
    assert round(solution("write-gini", "gini")(counts), 3) == gini
    assert round(solution("write-entropy", "entropy")(counts), 3) == bits


def test_best_split_matches_the_course_figure():
    found = solution("write-best-split", "best_split")([0] * 14 + [1] * 81, ["ill"] * 47 + ["well"] * 48)
    assert found == pytest.approx((0.5, 0.412), abs=0.0005)


@pytest.mark.parametrize("seed", range(5))
def test_best_split_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    values, labels = rng.integers(0, 15, 60), rng.integers(0, 3, 60)
    tree = DecisionTreeClassifier(max_depth=1).fit(values[:, None], labels).tree_
    expected = tree.threshold[0], np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])
    assert solution("write-best-split", "best_split")(values, labels) == pytest.approx(expected)
