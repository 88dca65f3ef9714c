"""What the lessons say that their snippets print, before and after the edits that they suggest."""

import contextlib
import io
import re

import matplotlib
import pytest

from courses.spec.bundled import BUNDLED
from tests.exercises.generators.harness import numbers

pytestmark = [pytest.mark.thorough, pytest.mark.filterwarnings("ignore:FigureCanvasAgg")]


def output(lesson, marker, *edits):
    """Return what the lesson's one snippet that holds `marker` prints. `edits` alternate old and new."""
    text = (BUNDLED / "lessons" / f"{lesson}.md").read_text(encoding="utf-8")
    [code] = [code for code in re.findall(r"```python run\n(.*?)```", text, re.DOTALL) if marker in code]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    matplotlib.use("agg")
    with contextlib.redirect_stdout(io.StringIO()) as stream:
        exec(code, {})
    return stream.getvalue()


def printed(*arguments):
    return numbers(output(*arguments))


def test_the_default_penalty_makes_units_matter():
    milligrams, grams = printed("linear-boundaries", "mg/L")
    assert milligrams > 90 and grams < 70


def test_a_lower_threshold_and_class_weights_make_much_the_same_trade():
    accuracy, sensitivity, specificity = printed("confusion-matrix", "class_weight")
    lowered = printed("confusion-matrix", "class_weight", "threshold = 0.5", "threshold = 0.04")
    assert lowered[0] < accuracy and lowered[1] > sensitivity + 0.4 and lowered[2] < specificity
    weighted = printed("confusion-matrix", "class_weight", "None", '"balanced"')
    assert weighted == pytest.approx(lowered, abs=0.05)


@pytest.mark.parametrize("wanted", [0.9, 0.95, 1])
def test_no_threshold_beats_the_one_that_the_snippet_picks(wanted):
    every = "for t in scores: print((scores[y_tune] >= t).mean(), (scores[~y_tune] < t).mean())\nplt.show()"
    _, *rates = printed("thresholds", "wanted", "0.90", str(wanted), "plt.show()", every)
    picked, *others = zip(rates[::2], rates[1::2], strict=True)
    best = max((cleared, found) for found, cleared in others if found >= wanted)
    assert picked == pytest.approx(best[::-1], abs=0.005)


def test_a_fixed_threshold_changes_what_is_predicted():
    flagged, _, low, _, high = printed("thresholds", "FixedThreshold")
    assert flagged == low > high


def test_copies_leak_unless_they_are_made_in_the_fold():
    first, in_the_fold = printed("preparing-data", "copies")
    assert first == 100 and 40 < in_the_fold < 60


def test_neighbours_give_a_tall_patient_a_tall_persons_weight():
    assert printed("preparing-data", "KNNImputer") == [72, 91]


def test_a_regression_on_grades_wins_only_on_few_rows():
    classifier, classifier_error, regression, regression_error = printed("regression", "digitize")
    assert regression > classifier + 5 and regression_error < classifier_error
    classifier, _, regression, _ = printed("regression", "digitize", "n = 100", "n = 2000")
    assert classifier >= regression - 1


def test_a_childs_nearest_patients_are_far_away():
    adult = printed("nearest-neighbours", "kneighbors(scaler")[3::4]
    child = printed("nearest-neighbours", "kneighbors(scaler", "[[74, 101]]", "[[6, 101]]")[3::4]
    assert len(child) == 2 and min(child) > 4 * max(adult)


def test_descent_reaches_the_same_weight_from_either_side():
    assert printed("gradient-descent", "range(8)")[:4] == [0.5, 12.5, 1.2, 4.987]
    for start in ("= 0.5,", "= 5,"):
        assert printed("gradient-descent", "range(8)", "= 0.5,", start)[-2:] == pytest.approx(
            [2, 2], abs=0.05
        )


def test_descent_finds_scikit_learns_weights_given_enough_steps():
    converged, early = (printed("gradient-descent", "theirs", "300", steps) for steps in ("300", "5"))
    assert converged[:3] == converged[3:] and early[0] < 0.6 * early[3]


def test_no_rate_suits_raw_features():
    raw, standardised = printed("gradient-descent", "potassium")
    assert raw > 4 and standardised == 0.25
    assert printed("gradient-descent", "potassium", "0.0002", "0.0004")[0] > 1e6


def test_ridge_helps_on_few_rows_only():
    plain_fit, plain, ridge_fit, ridge = printed("regularisation", "proteins")
    assert plain_fit > max(0.9, ridge_fit) and plain < 0 < ridge
    _, plain, _, ridge = printed("regularisation", "proteins", "n = 80", "n = 1000")
    assert ridge == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize(("useful", "lasso_wins"), [(60, False), (3, True)])
def test_the_lasso_beats_ridge_when_few_features_matter(useful, lasso_wins):
    edits = "[LinearRegression(),", "[LassoCV(),", "useful = 60", f"useful = {useful}"
    _, lasso, _, ridge = printed("regularisation", "proteins", *edits)
    assert (lasso > ridge) == lasso_wins


def test_the_lasso_drops_height_in_metres():
    raw_height, raw_age, height, age = printed("regularisation", "lung_litres")
    assert raw_height == 0 != raw_age and height > 3 * abs(age)


def test_learning_curves_level_off_and_training_scores_fall():
    validation = printed("tuning", "learning_curve")[2::3]
    assert (
        validation == sorted(validation) and validation[-1] - validation[-2] < validation[1] - validation[0]
    )
    training = printed("tuning", "learning_curve", "= KNeighborsClassifier()", "= GaussianNB()")[1::3]
    assert training[-1] < training[0] - 10


def test_only_the_nested_score_shows_that_there_is_nothing_to_learn():
    winner, nested = printed("tuning", "Nested")
    assert winner >= 60 and 45 <= nested <= 55


def test_folds_by_row_give_a_false_report_and_a_worse_model():
    k, claimed, got, grouped_k, grouped_claim, grouped_got = printed("tuning", "By patient")
    assert k == 1 < grouped_k and claimed > 95 and got < grouped_got == pytest.approx(grouped_claim, abs=5)


def test_the_boosting_loop_begins_as_the_table_does():
    first, second = output("boosting", "stay.mean()").splitlines()[:2]
    assert numbers(first) == [5, 5, 9, 9, 26] and numbers(second)[2] != numbers(second)[3]


def test_boosting_stops_early_and_later_at_a_lower_rate():
    line, boosted, trees = printed("boosting", "friedman")
    assert boosted > line and 2 * trees < printed("boosting", "friedman", "0.2", "0.05")[2] < 1000


def test_only_permutation_on_new_rows_sees_through_a_random_column():
    *_, smoker, _, impurity, permutation = printed("boosting", "smoker")
    assert impurity > smoker and abs(permutation) < 0.02
    assert printed("boosting", "smoker", "[500:]", "[:500]")[-1] > 0.1


def test_recalibration_keeps_the_auc_and_mends_the_probabilities():
    auc, brier, told, ill, new_auc, new_brier, new_told, new_ill = printed("calibration", "isotonic")
    assert new_auc == pytest.approx(auc, abs=0.011) and new_brier < brier
    assert told - ill > 20 and abs(new_told - new_ill) < 5


@pytest.mark.parametrize(
    ("edit", "best"), [((), 0.1), (("9, 1", "4, 1"), 0.2), (("None", '"balanced"'), 0.5)]
)
def test_the_cheapest_threshold(edit, best):
    found = printed("calibration", "miss, alarm", *edit)
    assert min(zip(found[1::2], found[::2], strict=True))[1] == best


def test_the_column_for_sex_closes_the_difference():
    men, women = printed("fairness-and-shift", "woman")
    assert men - women > 30
    men, women = printed("fairness-and-shift", "woman", '["marker"]', '["marker", "woman"]')
    assert abs(men - women) < 5


def test_a_shortcut_helps_random_folds_and_harms_a_new_hospital():
    mixed, apart = printed("fairness-and-shift", "shadow")
    without = printed("fairness-and-shift", "shadow", "shadow, brightness", "shadow")
    assert without[0] < mixed and without[1] > apart + 20


def test_shuffled_folds_flatter_a_forecast():
    shuffled, forward, naive = printed("fairness-and-shift", "TimeSeriesSplit")
    assert forward > 4 * max(shuffled, naive)


def test_fifteen_components_do_as_well_as_all_and_as_the_network():
    two, _, fifteen, everything = printed("pca-and-networks", "PCA")[2::3]
    assert (
        two < 70
        and abs(fifteen - everything) <= 1
        and everything >= printed("pca-and-networks", "MLP")[2] > 95
    )


def test_the_network_needs_room_and_a_modest_rate_but_no_order_of_pixels():
    assert printed("pca-and-networks", "MLP", "[32]", "[2]")[2] < 85
    assert printed("pca-and-networks", "MLP", "0.02", "2")[2] < 50
    assert printed("pca-and-networks", "MLP", "X / 16", "X[:, [7 * n % 64 for n in range(64)]] / 16")[2] > 95


def test_the_calls_that_the_text_names_work():
    calls = """
from scipy.stats import loguniform
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GroupKFold, RandomizedSearchCV, cross_val_score
ranges = {"svc__C": loguniform(0.01, 100), "svc__gamma": loguniform(0.001, 10)}
print(RandomizedSearchCV(model, ranges, n_iter=2, random_state=0).fit(X_train, y_train).best_score_)
print(cross_val_score(model, X, y, cv=GroupKFold(5), groups=[n // 3 for n in range(600)]).mean())
for scoring in ["recall", "balanced_accuracy", "roc_auc", "neg_mean_absolute_error"]:
    print(cross_val_score(model, X, y, scoring=scoring).mean())
words = [["no", "yes"][label] for label in y]
print(cross_val_score(model, X, words, scoring=make_scorer(recall_score, pos_label="yes")).mean())
"""
    found = printed(
        "tuning", "svc__C", "search.fit(X_train, y_train)", f"search.fit(X_train, y_train){calls}"
    )
    *scores, error, by_name = found[:7]
    assert min(scores) > 0.8 and error < 0 and by_name == scores[2]
