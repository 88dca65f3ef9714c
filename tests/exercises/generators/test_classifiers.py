from unittest import mock

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from exercises.generators import classifiers
from exercises.generators.support import candidates, clarity
from grader import plots
from tests.exercises.generators.harness import assert_near_chance, checks, numbers, table

MODELS = {
    "Logistic regression": LogisticRegression(),
    "SVM with a linear kernel": SVC(kernel="linear"),
    "SVM with a polynomial kernel of degree 2": SVC(kernel="poly", degree=2, coef0=1, C=10),
    "SVM with a radial (RBF) kernel": SVC(C=10),
    "Decision tree of depth 2": DecisionTreeClassifier(max_depth=2, random_state=0),
    "Decision tree of depth 3": DecisionTreeClassifier(max_depth=3, random_state=0),
    "Random forest of 15 deep trees": RandomForestClassifier(15, random_state=0),
    "k-nearest neighbours with k = 1": KNeighborsClassifier(1),
    "Gaussian naive Bayes": GaussianNB(),
}


def plotted(figure):
    rows = np.array(figure.table.rows)
    return (rows[:, :2].astype(float) - 5) / 2.5, rows[:, 2]


def accuracy(model, points, classes, seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    return cross_val_score(MODELS[model], points, classes, cv=folds).mean()


@pytest.mark.thorough
@checks(classifiers.which_fits, seeds=8)
def test_the_key_wins_on_other_folds_too(shown):
    return max(shown.options, key=lambda model: accuracy(model, *plotted(shown.figures[0]), seed=1))


@pytest.mark.thorough
@checks(classifiers.which_drew, seeds=8)
def test_the_key_alone_draws_the_boundary_shown(shown):
    points, classes = plotted(shown.figures[0])
    edge = classes == "(boundary)"
    # A tied leaf goes to the class that sorts first, which in the plot is the shaded one.
    classes = classes != shown.prompt.split("*")[1]
    around = points[edge][:, None] + 0.02 * np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)])

    def share_on_its_boundary(model):
        found = MODELS[model].fit(points[~edge], classes[~edge]).predict(around.reshape(-1, 2))
        return np.mean([len(set(near)) == 2 for near in found.reshape(-1, 5)])

    shares = {model: share_on_its_boundary(model) for model in shown.options}
    *_, runner_up, best = sorted(shares, key=shares.get)
    assert shares[best] > 0.8 and shares[runner_up] < shares[best] - 0.1, shares
    return best


@pytest.mark.parametrize(
    "offer", [lambda rng: clarity.contest(rng)[1], clarity.line_up], ids=["fits", "drew"]
)
def test_no_model_is_the_key_much_more_often_than_chance(offer):
    # The models are settled before any is fitted, so thousands of variants cost little.
    rng = np.random.default_rng(0)
    offers = [[candidate.text for candidate in offer(rng)] for _ in range(3000)]
    assert_near_chance((offered[:1], offered) for offered in offers)
    assert not any({"Logistic regression", "SVM with a linear kernel"} <= set(offered) for offered in offers)


@pytest.mark.thorough
def test_the_solution_gives_real_scores_with_a_clear_lead():
    question = classifiers.which_fits(np.random.default_rng(3))
    points, classes = plotted(question.figures[0])
    scores = {model: numbers(score)[0] for model, score, _ in table(question.solution)[1:]}
    for model, score in scores.items():
        assert score == pytest.approx(100 * accuracy(model, points, classes, seed=0), abs=0.51)
        assert f"{score:.0f}%" in question.solution_figures[0].svg
    best, runner_up, *_ = scores.values()
    assert best - runner_up >= 8
    assert len(question.model_dump_json()) < 150_000


@pytest.mark.parametrize("generator", [classifiers.which_fits, classifiers.which_drew])
def test_the_picture_and_its_description_name_no_model(generator):
    shown = generator(np.random.default_rng(4)).figures[0].model_dump_json().lower()
    assert not [word for word in ("tree", "forest", "svm", "bayes", "logistic", "neighbour") if word in shown]


@pytest.mark.parametrize(
    ("candidate", "boundary"),
    [
        (candidates.LOGISTIC, lambda x, y: x > 5 + 0.05 * y),
        (candidates.BAYES, lambda x, y: y > x + 0.01 * x**2),
        (candidates.FOREST, lambda x, y: (x > 3) & (y > 4)),
        (candidates.TREE, lambda x, y: ((x > 3) & (y > 4)) | ((x < 1) & (y < 1))),
    ],
    ids=["upright line", "barely curved", "plain forest", "tree with an island"],
)
def test_a_boundary_that_suggests_another_model_is_unclear(candidate, boundary):
    found = plots.class_map(lambda at: boundary(*at.T), classifiers.AXES, detail=2)
    assert not clarity.shows_its_hand(candidate, found)


def test_no_variant_is_made_when_the_models_tie():
    with (
        mock.patch.object(classifiers, "cross_validated", return_value=0.9),
        mock.patch("grader.generating.MAX_DRAWS", 3),
        pytest.raises(ValueError, match="clear question"),
    ):
        classifiers.which_fits(np.random.default_rng(0))
