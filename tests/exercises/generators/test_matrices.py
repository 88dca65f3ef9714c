import re

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from exercises.generators import matrices
from exercises.generators.support import confusion
from exercises.generators.support.confusion import RATES, Matrix
from exercises.kinds.base import Entry
from exercises.kinds.questions import QUESTION_KINDS
from tests.exercises.generators.harness import checks, numbers, table

EVERY_RATE = ["accuracy", "sensitivity", "specificity", "false_positive_rate", "precision", "f1"]


def positive_in(shown):
    return re.search(r"positive class is \*\*(\w+)", shown.prompt)[1]


def rates_asked(shown, cells):
    cells = np.array(cells, float)
    by_actual = cells / cells.sum(axis=1, keepdims=True)
    precision = cells[0, 0] / cells[:, 0].sum()
    known = {
        "accuracy": cells.trace() / cells.sum(),
        "sensitivity": by_actual[0, 0],
        "specificity": by_actual[1, 1],
        "false-positive rate": by_actual[1, 0],
        "precision": precision,
        "F1 score": 2 / (1 / precision + 1 / by_actual[0, 0]),
    }
    return [known[part.prompt.split("**")[1]] for part in shown.parts if part.kind == "number"]


def filled_in(shown, actual, predicted, weights=None):
    """The keys, from whether each patient is actually positive and predicted positive."""
    grid = shown.parts[0]
    assert (grid.row_axis, grid.rows[0], grid.columns[0]) == (
        "Actual",
        positive_in(shown),
        positive_in(shown),
    )
    cells = confusion_matrix(actual, predicted, labels=[True, False], sample_weight=weights)
    return [cells, *rates_asked(shown, cells)]


@checks(matrices.from_list)
def test_from_list(shown):
    positive = np.array(table(shown.prompt)[1:])[:, 1:] == positive_in(shown)
    return filled_in(shown, *positive.T)


@checks(matrices.from_plot)
def test_from_plot(shown):
    figure = shown.figures[0]
    rows = np.array(figure.table.rows)
    x, y = rows[:, :2].astype(float).T
    _, slope, intercept = numbers(figure.alt.replace("- ", "-"))
    above = y - (slope * x + intercept)
    assert abs(above).min() > 0.5, "a point sits on the line"
    return filled_in(shown, rows[:, 2] == positive_in(shown), (above > 0) == ("above" in figure.alt))


@checks(matrices.from_leaves)
def test_from_leaves(shown):
    assert f"[{positive_in(shown)}, " in shown.prompt
    leaves = np.array([numbers(row[-1]) for row in shown.figures[0].table.rows if row[-1].startswith("[")])
    assert (leaves[:, 0] != leaves[:, 1]).all(), "a leaf is tied"
    predicted = np.repeat(leaves.argmax(axis=1) == 0, 2)
    return filled_in(shown, [True, False] * len(leaves), predicted, leaves.ravel())


@checks(matrices.from_matrix, {"rates": EVERY_RATE}, {"layout": "scikit-learn", "rates": ["sensitivity"]})
def test_from_matrix(shown, layout="table", **_):
    if layout == "table":
        header, *rows = table(shown.prompt)
        assert header[1] == f"Predicted {positive_in(shown)}"
        return rates_asked(shown, [row[1:] for row in rows])
    assert f"*{positive_in(shown)}* coded 1" in shown.prompt
    return rates_asked(shown, np.flip(np.reshape(numbers(shown.prompt.split("```")[1]), (2, 2))))


@pytest.mark.parametrize("patients", [14, 30])
@pytest.mark.parametrize("generator", [matrices.from_list, matrices.from_plot])
def test_every_rate_can_be_asked_at_either_limit_of_size(generator, patients):
    grid, *rates = generator(np.random.default_rng(0), patients=patients, rates=EVERY_RATE).parts
    assert np.sum(grid.cells) == patients
    assert len(rates) == 6


def test_rates_worked_rightly_from_a_transposed_matrix_earn_their_marks():
    question = matrices.from_list(np.random.default_rng(0))
    kind = QUESTION_KINDS["parts"]
    (tp, fn), (fp, tn) = question.parts[0].cells
    typed = [tp, fp, fn, tn, tp / (tp + fp), tn / (tn + fn)]
    entry = Entry(dict(zip(kind.key(question).fields, (f"{value:.3f}" for value in typed), strict=True)))
    result = kind.mark(question, kind.parse(question, entry))
    assert [mark.share for mark in result.marks[-2:]] == [1, 1]
    assert result.score < result.max_score
    assert {mark.mistake for mark in result.marks} - {""} == {"transposed matrix"}


def test_named_mistakes_hold_what_the_slip_really_gives():
    question = matrices.from_list(np.random.default_rng(2), rates=["f1"])
    actual, predicted = (np.array(table(question.prompt)[1:])[:, 1:] == positive_in(question)).T
    grid, f1 = question.parts
    slips = {response.mistake: response.cells for response in grid.responses}
    assert slips["scikit-learn's cell order"] == confusion_matrix(actual, predicted).tolist()
    assert slips["transposed matrix"] == confusion_matrix(predicted, actual, labels=[True, False]).tolist()
    slips = {response.mistake: response.value for response in f1.responses}
    assert slips["wrong positive class"] == pytest.approx(f1_score(actual, predicted, pos_label=False))


@pytest.mark.parametrize(
    ("matrix", "percentages"),
    [
        (Matrix(10, 3, 2, 12), {"sensitivity": 77, "specificity": 86, "false_positive_rate": 14}),
        (Matrix(9, 4, 3, 15), {"sensitivity": 69, "false_positive_rate": 17}),
        (Matrix(12, 1, 0, 17), {"sensitivity": 92}),
        (Matrix(9, 8, 1, 11), {"sensitivity": 53}),
        (Matrix(45, 2, 1, 47), {"sensitivity": 96, "false_positive_rate": 2}),
        (Matrix(37, 6, 11, 41), {"sensitivity": 86, "false_positive_rate": 21}),
    ],
)
def test_rates_match_the_course_figures(matrix, percentages):
    assert {name: round(100 * RATES[name](matrix)) for name in percentages} == percentages


def test_calling_everyone_healthy_is_accurate_and_finds_nobody():
    matrix = confusion.of_leaves([(10, 9990)])
    assert (RATES["accuracy"](matrix), RATES["sensitivity"](matrix)) == (0.999, 0)


@pytest.mark.parametrize(
    ("leaves", "matrix"),
    [
        (
            [(14, 0), (0, 1), (26, 1), (1, 3), (0, 4), (0, 19), (5, 0), (1, 20)],
            Matrix(tp=45, fn=2, fp=1, tn=47),
        ),
        ([(14, 0), (26, 2), (1, 7), (0, 19), (6, 20)], Matrix(tp=40, fn=7, fp=2, tn=46)),
    ],
)
def test_leaves_match_the_course_figures(leaves, matrix):
    assert confusion.of_leaves(leaves) == matrix


@pytest.mark.parametrize(
    ("rates", "message"),
    [(["recal"], "'sensitivity'.*got 'recal'"), (["f1", "f1"], "once"), ([], "at least 1")],
)
def test_a_bad_list_of_rates_is_refused(rates, message):
    with pytest.raises(ValueError, match=message):
        matrices.from_matrix(np.random.default_rng(0), rates=rates)
