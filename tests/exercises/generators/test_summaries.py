import re
import statistics

import numpy as np
import pandas as pd

from exercises.generators import summaries
from tests.exercises.generators.harness import checks, numbers


def column(shown):
    return numbers(re.search(r"^> .*", shown.prompt, re.MULTILINE)[0])


@checks(summaries.centre, {}, {"patients": 7})
def test_centre(shown, patients=8):
    values = column(shown)
    assert len(values) == patients
    (mode,) = statistics.multimode(values)
    return [statistics.mean(values), statistics.median(values), mode]


@checks(summaries.spread)
def test_spread(shown):
    first, third = np.percentile(column(shown), [25, 75])
    return [first, third, third - first, 2.5 * third - 1.5 * first]


@checks(summaries.mean_with_gaps)
def test_mean_with_gaps(shown):
    code = float(re.search(r"writes (\S+)", shown.prompt)[1])
    return pd.Series(column(shown)).replace(code, np.nan).mean()


@checks(summaries.median_bar)
def test_median_bar(shown):
    low, high, counts = np.array(shown.plot.table.rows, int).T
    assert counts.sum() == numbers(shown.prompt)[0]
    return statistics.median(np.repeat((low + high) / 2, counts)), 1
