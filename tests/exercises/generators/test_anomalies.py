import numpy as np
from scipy.spatial import KDTree
from scipy.stats import median_abs_deviation

from exercises.generators import anomalies
from tests.exercises.generators.harness import checks, table


@checks(anomalies.outliers, {}, {"limit": 5})
def test_outliers(shown, limit=3):
    assert f"more than {limit} MADs" in shown.parts[2].prompt
    days, readings = np.array(table(shown.prompt)[1:], int).T
    middle, mad = np.median(readings), median_abs_deviation(readings)
    return [middle, mad, [f"Day {day}" for day in days[abs(readings - middle) / mad > limit]]]


@checks(anomalies.isolated_point)
def test_isolated_point(shown):
    points = np.array(shown.plot.table.rows, float)
    odd = points[KDTree(points).query(points, k=2)[0][:, 1].argmax()]
    assert (points.min(axis=0) < odd).all() and (odd < points.max(axis=0)).all()
    return odd
