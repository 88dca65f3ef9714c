import re

import numpy as np
import pytest
from scipy.spatial import distance
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from exercises.generators import neighbours
from tests.exercises.generators.harness import checks, numbers, table


@checks(neighbours.distances, {}, {"features": 5})
def test_distances(shown, **_):
    first, second = np.array([row[1:] for row in table(shown.prompt)[1:]], int)
    return [distance.euclidean(first, second), distance.cityblock(first, second)]


@pytest.mark.thorough
@checks(neighbours.classify_point, {}, {"k": 3}, {"k": 7})
def test_classify_point(shown, **_):
    rows = np.array(shown.figures[0].table.rows)
    points, classes, new = rows[:, :2].astype(float), rows[:, 2], [numbers(shown.prompt)]
    one, many = (
        KNeighborsClassifier(int(numbers(part.prompt)[0]), algorithm="kd_tree").fit(points, classes)
        for part in shown.parts[::2]
    )
    counted = re.search(r"are (\w+)\?", shown.parts[1].prompt)[1]
    votes = classes[many.kneighbors(new, return_distance=False)[0]]
    return [one.predict(new)[0], (votes == counted).sum(), many.predict(new)[0]]


@checks(neighbours.scaled_neighbour)
def test_scaled_neighbour(shown):
    variances = np.square(numbers(shown.prompt)[1:4:2])
    patients = {name: [float(cell) for cell in cells] for name, *cells in table(shown.prompt)[1:]}
    new = patients.pop("New patient")
    return min(patients, key=lambda name: distance.seuclidean(patients[name], new, variances))


@checks(neighbours.regression, {}, {"k": 5})
def test_regression(shown, **_):
    rows = np.array(table(shown.prompt)[1:], float)
    k, age, *_ = numbers(shown.prompt.splitlines()[-1])
    return KNeighborsRegressor(int(k), algorithm="kd_tree").fit(rows[:, :1], rows[:, 1]).predict([[age]])[0]
