"""What the labs store is what scikit-learn computes, refitted here from the patients that they show."""

import json
from functools import cache

import numpy as np
import pytest
from matplotlib.path import Path
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from exercises.labs import LABS, compute_lab


@pytest.fixture(scope="module")
def lab(sandbox):
    return cache(lambda name: compute_lab(name, sandbox))


def number(reading):
    return float(reading.split()[0].rstrip("%"))


def shows(reading, share):
    return abs(number(reading) - 100 * share) <= 0.5 + 1e-9


def shaded(panel, index, points):
    low, high = (np.array([panel["x"][end], panel["y"][end]]) for end in ("low", "high"))
    rings = [Path(np.reshape(ring, (-1, 2)) / 1000 * (high - low) + low) for ring in panel["outlines"][index]]
    return sum(ring.contains_points(points).astype(int) for ring in rings) % 2


@pytest.mark.thorough
def test_the_library_has_ten_small_labs_that_say_they_are_simulated(lab):
    assert len(LABS) == 10
    for made in map(lab, LABS):
        assert len(json.dumps(made)) < 60_000
        assert "simulated" in made["credit"].lower()
        assert {position["remark"] for position in made["positions"]} == set(range(len(made["remarks"])))


@pytest.mark.parametrize("name", ["neighbours", "tree-depth"])
def test_a_position_that_tests_nearly_as_well_as_the_best_is_about_right(lab, name):
    tested = [(number(each["readings"][1]), each["remark"]) for each in lab(name)["positions"]]
    assert {remark for accuracy, remark in tested if accuracy >= max(tested)[0] - 2} == {1}


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("tree-depth", lambda depth: DecisionTreeClassifier(max_depth=depth, random_state=0)),
        ("neighbours", lambda k: make_pipeline(StandardScaler(), KNeighborsClassifier(k))),
    ],
)
def test_accuracies_mistakes_and_regions_are_the_models_own(lab, name, model):
    regions, curves = lab(name)["panels"]
    X, y, n = np.array(regions["rows"]), np.array(regions["ill"]), regions["training"]
    anywhere = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (1000, 2))
    for index, position in enumerate(lab(name)["positions"]):
        fitted = model(int(position["label"])).fit(X[:n], y[:n])
        train, test = fitted.score(X[:n], y[:n]), fitted.score(X[n:], y[n:])
        assert shows(position["readings"][0], train) and shows(position["readings"][1], test)
        assert [each["values"][index] for each in curves["series"]] == pytest.approx([test, train], abs=1e-4)
        assert regions["wrong"][index] == np.flatnonzero(fitted.predict(X) != y).tolist()
        # Outlines are drawn to about a pixel.
        assert (shaded(regions, index, anywhere) == fitted.predict(anywhere)).mean() > 0.97
        if name == "neighbours":
            votes = fitted.predict_proba([regions["asked"]["at"]])[0, 1] * int(position["label"])
            assert position["readings"][2] == f"{votes:.0f} of {position['label']}"
        else:
            assert position["readings"][3] == str(fitted.get_n_leaves())
    tests = curves["series"][0]["values"]
    assert max(tests) - 0.04 > max(tests[0], tests[-1]), "the best setting should lie between the extremes"


def test_each_threshold_has_its_matrix_rates_and_roc_point(lab):
    scores, matrix, roc = lab("threshold")["panels"]
    y = np.repeat([1, 0], [len(side) for side in scores["scores"]])
    given = np.concatenate(scores["scores"])
    assert float(roc["area"]) == pytest.approx(metrics.roc_auc_score(y, given), abs=0.005)
    for index, position in enumerate(lab("threshold")["positions"]):
        tn, fp, fn, tp = metrics.confusion_matrix(y, given >= float(position["label"])).ravel()
        assert matrix["counts"][index] == [tp, fn, fp, tn]
        assert roc["curve"][roc["points"][index]] == pytest.approx([fp / (fp + tn), tp / (tp + fn)])
        *rates, precision = position["readings"]
        assert all(map(shows, rates, [tp / (tp + fn), tn / (tn + fp), fp / (fp + tn)]))
        assert shows(precision, tp / (tp + fp)) if tp + fp else precision == "undefined"


def test_each_line_has_its_gini_and_the_best_is_the_trees(lab):
    cut, curve = lab("split")["panels"]
    X, y, positions = np.array(cut["rows"]), np.array(cut["ill"]), lab("split")["positions"]
    for position, drawn in zip(positions, curve["series"][0]["values"], strict=True):
        left = X[:, 0] <= float(position["label"])
        sides = [2 * y[side].mean() * (1 - y[side].mean()) for side in (left, ~left)]
        split = left.mean() * sides[0] + (~left).mean() * sides[1]
        assert [*map(number, position["readings"]), drawn] == pytest.approx([*sides, split, split], abs=6e-4)
    [best] = [position for position in positions if position["remark"] == 2]
    tree = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y).tree_
    assert (tree.feature[0], tree.threshold[0]) == (0, pytest.approx(best["at"]))


def test_sample_means_follow_the_theory_of_their_population(lab):
    panel = lab("sample-means")["panels"][0]
    edges = np.linspace(0, panel["x"]["high"], len(panel["counts"][0]) + 1)
    for position, counts in zip(lab("sample-means")["positions"], panel["counts"], strict=True):
        # The mean of n gamma variables is a gamma variable too.
        n = int(position["label"])
        theory = stats.gamma(1.3 * n, loc=0.4, scale=3.5 / n)
        readings = [*map(number, position["readings"])]
        assert readings == pytest.approx([theory.mean(), theory.std(), theory.std()], rel=0.05)
        assert np.cumsum(counts) / panel["samples"] == pytest.approx(theory.cdf(edges[1:]), abs=0.04)


def test_each_learning_rate_shrinks_the_distance_to_the_best_weight_by_its_own_factor(lab):
    # The loss is 2 + 14/3 (w - 2)², so a step multiplies w - 2 by 1 - 28/3 of the rate.
    made = lab("learning-rate")
    for position, drawn in zip(made["positions"], made["panels"][0]["lines"], strict=True):
        weights = 2 - 1.5 * (1 - 28 / 3 * position["at"]) ** np.arange(7)
        losses = 2 + 14 / 3 * (weights - 2) ** 2
        assert np.allclose(drawn, np.column_stack([weights, losses]), atol=0.006)
        assert np.allclose([*map(number, position["readings"])], [*weights[[1, 6]], losses[6]], atol=0.006)


def bumps(doses):
    return np.exp(-((doses - np.linspace(0, 10, 20)) ** 2))


@pytest.mark.parametrize(
    ("name", "features", "model"),
    [
        ("penalty", bumps, lambda at: Ridge(10**at)),
        (
            "boosting",
            np.array,
            lambda at: GradientBoostingRegressor(n_estimators=round(10**at), learning_rate=0.3, max_depth=2),
        ),
    ],
)
def test_fitted_curves_and_training_errors_are_the_models_own(lab, name, features, model):
    fits, curves = lab(name)["panels"]
    doses, responses = np.hsplit(np.array(fits["points"]), 2)
    for position, drawn in list(zip(lab(name)["positions"], np.array(fits["lines"]), strict=True))[::4]:
        fitted = model(position["at"]).fit(features(doses), responses.ravel())
        assert fitted.predict(features(drawn[:, :1])).clip(-1, 11) == pytest.approx(drawn[:, 1], abs=0.006)
        error = metrics.root_mean_squared_error(responses, fitted.predict(features(doses)))
        assert number(position["readings"][0]) == pytest.approx(error, abs=0.006)
    tests = curves["series"][0]["values"]
    assert min(tests) + 0.2 < min(tests[0], tests[-1]), "the best setting should lie between the extremes"


def test_predictive_values_follow_bayes_rule(lab):
    for position in lab("prevalence")["positions"]:
        ill = number(position["label"]) / 100
        assert shows(position["readings"][2], 0.9 * ill / (0.9 * ill + 0.1 * (1 - ill)))
        assert shows(position["readings"][3], 0.9 * (1 - ill) / (0.9 * (1 - ill) + 0.1 * ill))


def test_the_best_line_is_the_first_principal_component(lab):
    panel, positions = lab("projection")["panels"][0], lab("projection")["positions"]
    [best] = [index for index, position in enumerate(positions) if position["remark"] == 1]
    pca = PCA(1).fit(panel["points"])
    assert shows(positions[best]["readings"][0], pca.explained_variance_ratio_[0])
    assert np.allclose(panel["feet"][best], pca.inverse_transform(pca.transform(panel["points"])), atol=0.02)


def test_only_a_lesson_with_a_lab_loads_its_files(student, publish):
    address = "/courses/example/lessons/mixing/"
    assert "labs.js" not in student.page(address) and "labs.css" not in student.page(address)
    publish({"lessons/mixing.md": "# Mixed nodes\n\n::: lab split\nFind the *lowest* point.\n:::\n"})
    page = student.page(address)
    assert "labs.js" in page and "Find the <em>lowest</em> point." in page and "Split Gini" in page
