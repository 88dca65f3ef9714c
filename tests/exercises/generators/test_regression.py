import numpy as np
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from exercises.generators import regression
from tests.exercises.generators.harness import checks, table


def columns(shown, patients):
    _, actual, predicted = np.array(table(shown.prompt)[1:], float).T
    assert len(actual) == patients
    return actual, predicted


@checks(regression.errors, {}, {"patients": 8})
def test_errors(shown, patients=5):
    return [metric(*columns(shown, patients)) for metric in (mean_absolute_error, root_mean_squared_error)]


@checks(regression.r_squared, {}, {"patients": 4})
def test_r_squared(shown, patients=5):
    return r2_score(*columns(shown, patients))
