import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.metrics import auc, roc_curve

from exercises.generators import roc
from tests.exercises.generators.harness import checks, numbers, table


def scores_in(shown):
    _, (positive, ill), (_, well) = table(shown.prompt)
    assert f"positive class is **{positive}**" in shown.prompt
    return numbers(ill), numbers(well)


def curve_of(shown):
    ill, well = scores_in(shown)
    return roc_curve([1] * len(ill) + [0] * len(well), ill + well, drop_intermediate=False)


@checks(roc.point)
def test_point(shown):
    alarms, found, thresholds = curve_of(shown)
    at = list(thresholds).index(numbers(shown.prompt)[-1])
    return alarms[at], found[at]


@checks(roc.threshold_for_sensitivity)
def test_threshold_for_sensitivity(shown):
    alarms, found, thresholds = curve_of(shown)
    at = np.argmax(found >= numbers(shown.prompt)[-1] / 100)
    return [thresholds[at], 1 - alarms[at]]


@checks(roc.auc_by_pairs, {}, {"positives": 3, "negatives": 8})
def test_auc_by_pairs(shown, positives=4, negatives=5):
    return mannwhitneyu(*scores_in(shown), method="asymptotic").statistic / (positives * negatives)


@checks(roc.compare_curves)
def test_compare_curves(shown):
    rates, *curves = np.array(shown.figures[0].table.rows, float).T
    fine = np.linspace(0, 1, 1001)
    heights = np.array([np.interp(fine, rates, curve) for curve in curves])
    cap, floor = (numbers(part.prompt)[0] for part in shown.parts[:2])
    found = heights[:, fine <= cap + 1e-9].max(axis=1)
    alarms = fine[(heights >= floor - 1e-9).argmax(axis=1)]
    areas = np.array([auc(rates, curve) for curve in curves])
    for values in (-found, alarms, areas):
        assert np.diff(np.sort(values))[0] > 0.06, "too close to tell by eye"
    return [f"Model {'ABC'[values.argmin()]}" for values in (-found, alarms, areas)]
