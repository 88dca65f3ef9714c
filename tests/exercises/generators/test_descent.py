import re

import numpy as np
from sklearn import metrics

from exercises.generators import descent
from tests.exercises.generators.harness import checks, numbers, table


@checks(descent.log_loss)
def test_log_loss(shown):
    positive, rows = re.search(r"\*\*(\w+)\*\*", shown.prompt)[1], table(shown.prompt)[1:]
    return metrics.log_loss([row[1] == positive for row in rows], [float(row[2]) for row in rows])


@checks(descent.step)
def test_step(shown):
    weight, rate = numbers(shown.prompt)[:2]
    x, y = np.array(table(shown.prompt)[1:], float).T
    # The central difference of a parabola is its exact slope.
    above, below = (metrics.mean_squared_error(y, (weight + move) * x) for move in (1, -1))
    slope = (above - below) / 2
    return [slope, weight - rate * slope]


@checks(descent.which_rate)
def test_which_rate(shown):
    """Finds the bowl on which the largest rate diverges as shown, and runs every rate on it."""
    data, rates = shown.figures[0].table, sorted(shown.options, key=float)
    losses = np.array(data.rows, float).T
    steepness = (1 + (losses[1:, -1].max() / losses[1, 0]) ** (1 / 16)) / float(rates[-1])
    asked = losses[data.header.index(re.search(r"\*\*(.*)\*\*", shown.prompt)[1])]

    def descend(rate, weight=1.0):
        for _ in asked:
            yield asked[0] * weight**2
            weight -= rate * steepness * weight

    [rate] = [rate for rate in rates if np.allclose(list(descend(float(rate))), asked, atol=0.05)]
    return rate
