import re

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from exercises.generators import boosting
from tests.exercises.generators.harness import checks, numbers, table


@checks(boosting.next_tree)
def test_next_tree(shown):
    _, age, actual, predicted = np.array(table(shown.prompt)[1:], float).T
    cut, rate = numbers(shown.prompt)[-2:]
    answers = (age > cut)[:, None]
    leaves = DecisionTreeRegressor().fit(answers, actual - predicted).predict(answers)
    patient = int(numbers(shown.parts[0].prompt)[0]) - 1
    return [leaves[patient], (predicted + rate * leaves)[patient]]


@checks(boosting.read_importance)
def test_read_importance(shown):
    lost = {name: numbers(shown.prompt)[0] - float(left) for name, left in shown.figures[0].table.rows}
    return [max(lost, key=lost.get), lost[re.search(r"\*\*(.*)\*\*", shown.parts[1].prompt)[1]]]
