import re

import numpy as np
from scipy.stats import binom
from sklearn.naive_bayes import BernoulliNB, CategoricalNB

from exercises.generators import bayes
from tests.exercises.generators.harness import checks, numbers, table


@checks(bayes.gaming_tables, {}, {"games": 5})
def test_gaming_tables(shown, **_):
    _, rigged, fair, *chances = numbers(shown.prompt)[:5]
    results = re.search(r"\*\*(.*)\*\*", shown.prompt)[1].split(", ")
    expected = binom.pmf(results.count("win"), len(results), chances) * [rigged, fair]
    return expected[0] / expected.sum()


@checks(bayes.posterior, {}, {"features": 2})
def test_posterior(shown, **_):
    totals, *counts = np.array([row[1:] for row in table(shown.prompt)[1:]], int)
    rows = np.vstack([np.arange(totals[c])[:, None] < np.array(counts)[:, c] for c in (0, 1)])
    model = BernoulliNB(alpha=1e-12).fit(rows, np.repeat([0, 1], totals))
    new = [[answer == "yes" for answer in re.findall(r"\*\*(yes|no)\*\*", shown.prompt)]]
    return [*np.exp(model.predict_joint_log_proba(new)[0]), model.predict_proba(new)[0, 0]]


@checks(bayes.smoothing, {}, {"values": 4})
def test_smoothing(shown, **_):
    counts = np.array([row[1:] for row in table(shown.prompt)[1:]], int)
    assert counts.min() == 0
    values, classes = np.indices(counts.shape).reshape(2, -1).repeat(counts.ravel(), axis=1)
    return np.exp(CategoricalNB(alpha=1).fit(values[:, None], classes).feature_log_prob_[0]).T
