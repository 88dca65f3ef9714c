import numpy as np
from scipy.special import expit, logit
from sklearn.metrics import precision_score

from exercises.generators import decisions
from tests.exercises.generators.harness import checks, numbers, table


@checks(decisions.which_calibrated)
def test_which_calibrated(shown):
    data = shown.figures[0].table
    predicted, *observed = np.array(data.rows, float).T
    excess = dict(zip(data.header[1:], predicted - observed, strict=True))
    [calibrated] = [name for name in excess if np.abs(excess[name]).max() < 0.03]
    [overstating] = [name for name in excess if excess[name].min() > 0.03]
    return [calibrated, overstating]


@checks(decisions.odds_ratio)
def test_odds_ratio(shown):
    weight, without = numbers(shown.prompt)[-2:]
    risk = expit(logit(without) + weight)
    return [risk / (1 - risk) / (without / (1 - without)), risk]


@checks(decisions.predictive_values)
def test_predictive_values(shown):
    found, cleared, ill = np.array(numbers(shown.prompt)) / 100
    shares = [ill * found, ill * (1 - found), (1 - ill) * (1 - cleared), (1 - ill) * cleared]
    return [precision_score([1, 1, 0, 0], [1, 0, 1, 0], pos_label=n, sample_weight=shares) for n in (1, 0)]


@checks(decisions.cheapest_threshold)
def test_cheapest_threshold(shown):
    miss, alarm = numbers(shown.prompt)[:2]
    best, second, *_ = sorted(
        (miss * int(fn) + alarm * int(fp), at) for at, fn, fp in table(shown.prompt)[1:]
    )
    assert best[0] < second[0]
    return best[::-1]
