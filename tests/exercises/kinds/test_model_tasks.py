"""Costs, authors' metrics, clustering, anomalies and pictures."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression

from exercises.faults import InvalidCourse
from grader.boards.ladder import climbs
from grader.data.problems import to_npz
from grader.marking.scoring import outcomes_of, unpack_predictions
from tests.exercises.kinds.models import PATIENTS, ModelExercise, fitting, patients

COST = {"metric": "cost", "costs": {"ILL": {"well": 10}}, "at_most": 0.5}
AUTHORED = {"metric": "metric.py", "name": "Cost", "at_most": 0.5}
SAME_COST = """
def score(y_true, y_pred):
    y_true, y_pred = y_true.to_numpy(object), y_pred.to_numpy(object)
    return (10 * ((y_true == "ill") & (y_pred == "well")) + ((y_true == "well") & (y_pred == "ill"))).mean()
"""
CAUTIOUS = {"ill": 10, "well": 1}


@pytest.mark.parametrize("criterion", [COST, AUTHORED], ids=["matrix", "code"])
@pytest.mark.thorough
def test_a_cost_equals_a_count_of_the_mistakes_and_can_rank_a_board(sandbox, criterion):
    exercise = ModelExercise(
        sandbox, patients(2000), [criterion], PATIENTS, SAME_COST, forbid=["scipy.signal"]
    )
    problem, criteria = exercise.problem, exercise.definition.spec.criteria
    plain, careful = (
        exercise.send(fitting(f"LogisticRegression(class_weight={w})")) for w in (None, CAUTIOUS)
    )
    model = LogisticRegression(class_weight=CAUTIOUS).fit(*problem.training_arguments)
    truth, called = problem.targets["holdout"], model.predict(problem.features["holdout"])
    costs = (truth != called) * truth.map(CAUTIOUS)
    [found] = careful.criteria["holdout"]
    assert (found.value, found.baseline) == pytest.approx((costs.mean(), (truth == "well").mean()))
    low, high = careful.intervals["holdout"][found.metric]
    assert high - low == pytest.approx(2 * 1.96 * costs.sem(), rel=0.15)
    assert (plain.score, careful.score > 0) == (0, True)
    worse, better = (
        outcomes_of(problem, "test", unpack_predictions(each.predictions)["test"], criteria)
        for each in (plain, careful)
    )
    assert [climbs(criteria[0].measure, *pair, 2) for pair in ((better, worse), (worse, better))] == [
        True,
        False,
    ]


@pytest.mark.thorough
def test_an_authors_metric_takes_probabilities_features_and_groups(sandbox):
    source = (
        "def score(y_true, y_pred, X):\n    return (X.b.abs() * ((y_true == 'ill') - y_pred) ** 2).mean()"
    )
    criteria = [AUTHORED | {"needs": "probabilities", "worst": "sex"}]
    exercise = ModelExercise(sandbox, patients(), criteria, PATIENTS, source)
    problem, X = exercise.problem, exercise.problem.features["holdout"]
    ill = LogisticRegression().fit(*problem.training_arguments).predict_proba(X)[:, 0]
    losses = X.b.abs() * ((problem.targets["holdout"] == "ill") - ill) ** 2
    [found] = exercise.send(fitting("LogisticRegression()")).criteria["holdout"]
    assert found.value == pytest.approx(losses.groupby(problem.withheld["holdout"].sex).mean().max())


@pytest.mark.parametrize(
    ("criterion", "source", "message"),
    [
        (AUTHORED, None, "no file `metric.py`"),
        (AUTHORED, "def score(y_true, y_pred): return 1 / 0", "ZeroDivisionError"),
        (COST | {"costs": {"sick": {"well": 2}}}, None, "must name the classes ill, well"),
    ],
)
@pytest.mark.thorough
def test_a_metric_that_cannot_work_stops_the_publication(sandbox, criterion, source, message):
    with pytest.raises(InvalidCourse, match=message):
        ModelExercise(sandbox, patients(), [criterion], PATIENTS, source)


@pytest.mark.thorough
def test_a_metric_that_fails_on_a_submission_costs_no_attempt_and_shows_no_label(sandbox):
    source = "def score(y_true, y_pred):\n    assert (y_true == y_pred).all(), list(y_true)\n    return 0"
    result = ModelExercise(sandbox, patients(), [AUTHORED], PATIENTS, source).send(
        fitting("LogisticRegression()")
    )
    assert (result.verdict, result.spends_attempt, "well" in result.message) == ("invalid", False, False)


@pytest.fixture(scope="module")
def clustering(sandbox):
    X, y = make_blobs(600, centers=[(0, 0), (4, 0), (0, 4)], random_state=0)
    table = pd.DataFrame(X.round(3), columns=["a", "b"]).assign(y=np.array(["p", "q", "r"])[y])
    criteria = [{"metric": "ari", "at_least": 0.7}, {"metric": "nmi", "at_least": 0.65}]
    return ModelExercise(sandbox, table, criteria, {"task": "clustering"}, accepts=["code", "predictions"])


def clusterer(model):
    return f"from sklearn.cluster import *\ndef train(X):\n    return {model}.fit(X)"


def test_clusters_are_scored_as_scikit_learn_scores_them(clustering):
    result, problem = clustering.send(clusterer("KMeans(4, random_state=0)")), clustering.problem
    model = KMeans(4, random_state=0).fit(problem.features["train"])
    pair = problem.targets["holdout"], model.predict(problem.features["holdout"])
    expected = {"ari": metrics.adjusted_rand_score(*pair), "nmi": metrics.normalized_mutual_info_score(*pair)}
    assert result.metrics["holdout"] == pytest.approx(expected)
    rows = clustering.download("predict.csv")
    sent = rows[["id"]].assign(cluster=[f"group {n}" for n in model.predict(rows[["a", "b"]])])
    assert clustering.send(sent.to_csv(index=False), "c.csv").metrics["holdout"] == pytest.approx(expected)


def test_a_clusterer_with_no_predict_is_scored_and_one_cluster_earns_nothing(clustering):
    assert clustering.send(clusterer("AgglomerativeClustering(3)")).score == 2
    assert clustering.send(clusterer("KMeans(1)")).score == 0


def test_no_label_reaches_an_unsupervised_student(clustering):
    result = clustering.send(clusterer("KMeans(3)") + "\nprint(open('train.csv').readline())", hidden=False)
    assert (result.output.strip(), result.metrics, "3 clusters" in result.message) == ("a,b", {}, True)
    assert (
        list(clustering.download("train.csv"))
        == clustering.definition.facts["preview"]["header"]
        == ["a", "b"]
    )
    assert clustering.definition.facts["balance"] == clustering.definition.facts["labels"] == []


def test_anomalies_are_scored_as_scikit_learn_scores_them(sandbox):
    rng = np.random.default_rng(0)
    odd = rng.random(800) < 0.08
    table = pd.DataFrame(rng.normal(0, 1 + 4 * odd[:, None], (800, 3)), columns=list("abc")).assign(y=odd * 1)
    criteria = [{"metric": "average_precision", "at_least": 0.6}, {"metric": "sensitivity", "at_least": 0.6}]
    exercise = ModelExercise(sandbox, table, criteria, {"task": "anomaly"})
    source = "from sklearn.ensemble import *\ntrain = lambda X: "
    source += "IsolationForest(n_estimators=10, random_state=0).fit(X)"
    result, problem = exercise.send(source), exercise.problem
    model = IsolationForest(n_estimators=10, random_state=0).fit(problem.features["train"])
    X, y = problem.features["holdout"], problem.targets["holdout"]
    expected = (
        metrics.average_precision_score(y, -model.score_samples(X)),
        metrics.recall_score(y, model.predict(X) < 0),
    )
    assert [each.value for each in result.criteria["holdout"]] == pytest.approx(expected)
    assert (result.score, list(result.metrics)) == (2, ["test", "holdout"])


DIGITS = load_digits(n_class=3)
PIXELS, NAMES = (
    (DIGITS.images[:240] * 15).astype(np.uint8),
    np.array(["zero", "one", "two"])[DIGITS.target[:240]],
)
ON_PIXELS = """
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
def train(X, y):
    print(X.shape[1:], X.dtype)
    return make_pipeline(FunctionTransformer(lambda X: X.reshape(len(X), -1)), NearestCentroid()).fit(X, y)
"""
ACCURACY = [{"metric": "accuracy", "at_least": 0.8}]


def zipped(more=()):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        pictures = {
            f"digits/{name}/{n}.png": each for n, (name, each) in enumerate(zip(NAMES, PIXELS, strict=True))
        }
        for name, pixels in (pictures | dict(more)).items():
            Image.fromarray(pixels).save(picture := io.BytesIO(), "PNG")
            archive.writestr(name, picture.getvalue())
        archive.writestr("__MACOSX/digits/._0.png", "litter")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("digits.zip", zipped),
        (
            "digits.npz",
            lambda: to_npz(x_train=PIXELS[:99], y_train=NAMES[:99], x_test=PIXELS[99:], y_test=NAMES[99:]),
        ),
    ],
)
def test_pictures_keep_their_labels_from_the_file_to_the_mark(sandbox, name, content):
    exercise = ModelExercise(sandbox, content(), ACCURACY, {"file": name}, accepts=["code", "predictions"])
    label_of = {pixels.tobytes(): str(label) for pixels, label in zip(PIXELS, NAMES, strict=True)}
    train, hidden = exercise.download("train.npz"), exercise.download("predict.npz")
    assert [label_of[each.tobytes()] for each in train["X"]] == train["y"].tolist()
    assert (list(hidden), len(exercise.definition.facts["arrays"]["pictures"])) == (["id", "X"], 12)
    right = pd.DataFrame({"id": hidden["id"], "y": [label_of[each.tobytes()] for each in hidden["X"]]})
    assert exercise.send(right.to_csv(index=False), "p.csv").metrics["holdout"]["accuracy"] == 1
    result = exercise.send(ON_PIXELS)
    assert (result.score, result.output.split("\n")[0]) == (1, "(8, 8) uint8")


@pytest.mark.thorough
def test_pictures_of_several_sizes_need_a_size(sandbox):
    content = zipped({"digits/one/big.png": np.zeros((20, 30), np.uint8)})
    with pytest.raises(InvalidCourse, match=r"big\.png is 30 by 20.*data\.image_size"):
        ModelExercise(sandbox, content, ACCURACY, {"file": "d.zip"})
    exercise = ModelExercise(sandbox, content, ACCURACY, {"file": "d.zip", "image_size": 6})
    assert exercise.definition.facts["arrays"]["shape"] == [6, 6]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": PIXELS, "y": NAMES.astype(object)}, "Python objects"),
        ({"X": PIXELS, "y": np.eye(3)[DIGITS.target[:240]]}, "not one-hot"),
        ({"X": PIXELS, "y": NAMES[:10]}, "no array of labels"),
    ],
)
def test_arrays_that_cannot_be_a_data_set_are_refused(sandbox, arrays, message):
    with pytest.raises(InvalidCourse, match=message):
        ModelExercise(sandbox, to_npz(**arrays), ACCURACY, {"file": "d.npz"})
