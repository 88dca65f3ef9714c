import numpy as np
from sklearn.metrics import mean_absolute_error, recall_score

from exercises.generators import shift
from tests.exercises.generators.harness import checks, table


@checks(shift.rates_by_group)
def test_rates_by_group(shown):
    found = {
        group: recall_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=np.array(cells, float))
        for group, *cells in table(shown.prompt)[1:]
    }
    return [*found.values(), min(found, key=found.get)]


@checks(shift.honest_split)
def test_honest_split(shown):
    what_is_new = {
        "same archive": "Rows picked",
        "never been before": "some patients",
        "other hospitals": "some hospitals",
        "next month": "latest months",
    }
    [words] = [words for use, words in what_is_new.items() if use in shown.prompt]
    return next(option for option in shown.options if words in option)


@checks(shift.naive_forecast)
def test_naive_forecast(shown):
    return mean_absolute_error(*np.array([row[1:] for row in table(shown.prompt)[1:]], float).T)
