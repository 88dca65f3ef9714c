import re

import numpy as np
import pytest
import scipy.stats

from exercises.generators import probability
from tests.exercises.generators.harness import checks, numbers, table


@checks(probability.from_table, {"asked": "marginal"}, {"asked": "joint"}, {"asked": "conditional"})
def test_from_table(shown, asked):
    (feature, *classes), *rows = table(shown.prompt)
    patients = [
        {f"{feature} = {value}", f"Diagnosis = {name.lower()}"}
        for value, *counts in rows
        for name, count in zip(classes, counts, strict=True)
        for _ in range(int(count))
    ]
    event, _, given = re.search(r"P\((.*)\)", shown.prompt)[1].partition(" | ")
    wanted = set(event.split(" and "))
    assert (len(wanted) == 2, bool(given)) == (asked == "joint", asked == "conditional")
    return np.mean([wanted <= patient for patient in patients if not given or given in patient])


@checks(probability.binomial, distinct=0.7)
def test_binomial(shown):
    n, p, k = numbers(shown.prompt)[:3]
    return scipy.stats.binom.pmf(k, n, p)


@checks(probability.normal_share)
def test_normal_share(shown):
    population = scipy.stats.norm(*numbers(shown.prompt)[:2])
    side, cut = shown.prompt.split("**")[1].split()
    exact = 100 * (population.cdf if side == "below" else population.sf)(float(cut))
    by_rule = round(exact * 2) / 2
    assert by_rule == pytest.approx(exact, abs=0.3)
    return by_rule


@checks(probability.standard_error)
def test_standard_error(shown):
    mean, deviation, n = numbers(shown.prompt)[:3]
    # The mean's variance is that of the sum of n independent values, over n squared.
    return (n * scipy.stats.norm(mean, deviation).var() / n**2) ** 0.5


@checks(probability.normal_approximation, distinct=0.8)
def test_normal_approximation(shown):
    count = scipy.stats.binom(*numbers(shown.prompt))
    return [count.std(), count.mean() + 2 * count.std()]
