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
