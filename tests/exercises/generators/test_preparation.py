from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.metrics import mutual_info_score

from exercises.generators import preparation
from tests.exercises.generators.harness import checks, numbers, table


@checks(preparation.impute)
def test_impute(shown):
    rows = pd.DataFrame(table(shown.prompt)[1:]).replace("?", np.nan)
    train, asked = rows[rows[1] == "train"], rows.tail(1)
    assert f"patient {asked.iloc[0, 0]}." in shown.prompt
    return [
        SimpleImputer(strategy=strategy).fit(train[[column]].astype(kind)).transform(asked[[column]])[0, 0]
        for column, strategy, kind in [(2, "mean", float), (3, "most_frequent", object)]
    ]


@checks(preparation.rank_by_correlation, {}, {"features": 4}, {"features": 7})
def test_rank_by_correlation(shown, features=5):
    strengths = {name: numbers(cell)[0] ** 2 for name, cell in table(shown.prompt)[1:]}
    assert len(set(strengths.values())) == features
    return sorted(strengths, key=strengths.get, reverse=True)


@checks(preparation.rank_by_gain)
def test_rank_by_gain(shown):
    gains = {
        name: mutual_info_score(None, None, contingency=np.array([numbers(yes), numbers(no)], int))
        for name, yes, no in table(shown.prompt)[1:]
    }
    return sorted(gains, key=gains.get, reverse=True)


@checks(preparation.forward_selection)
def test_forward_selection(shown):
    scores = {frozenset(names.split(", ")): numbers(cell)[0] for names, cell in table(shown.prompt)[1:]}
    path = [frozenset()]
    for _ in shown.options:
        path.append(max((path[-1] | {name} for name in set(shown.options) - path[-1]), key=scores.get))
    return next(now for now, then in pairwise(path[1:]) if scores[then] <= scores[now])
