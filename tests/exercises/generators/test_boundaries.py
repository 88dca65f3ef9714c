import math
import re

import numpy as np
import pytest
from sklearn.svm import SVC

from exercises.generators import boundaries
from tests.exercises.generators.harness import checks, numbers, table


def logistic(z):
    return (1 + math.tanh(z / 2)) / 2


@checks(boundaries.probability)
def test_probability(shown):
    z = numbers(shown.prompt)[0] + sum(numbers(w)[0] * int(value) for _, w, value in table(shown.prompt)[1:])
    return [z, logistic(z)]


@checks(boundaries.band_of_doubt)
def test_band_of_doubt(shown):
    intercept, first, second, low, high = numbers(shown.prompt)[:5]
    rows = table(shown.prompt)[1:]
    return [
        name for name, a, b in rows if low < logistic(intercept + first * int(a) + second * int(b)) < high
    ]


@checks(boundaries.widest_margin)
def test_widest_margin(shown):
    rows = np.array(shown.figures[0].table.rows)
    points, signs = rows[:, :2].astype(float), np.where(rows[:, 2] == rows[0, 2], 1, -1)
    margins = {}
    for name, equation in re.findall(r"(Line .) is (.*?\d)\.(?: |$)", shown.figures[0].alt):
        a, b, c = numbers(equation.replace("- ", "-"))
        depths = signs * (points @ [a, b] - c) / math.hypot(a, b)
        margins[name] = max(depths.min(), (-depths).min())
    worst, *_, second, best = sorted(margins.values())
    machine = SVC(kernel="linear", C=1e6).fit(points, signs)
    assert best == pytest.approx(1 / np.linalg.norm(machine.coef_), abs=0.02)
    assert worst < 0 < second < 0.55 * best
    return max(margins, key=margins.get)
