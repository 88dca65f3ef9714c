import re

import scipy.stats

from exercises.generators import forests
from tests.exercises.generators.harness import checks, numbers, table


@checks(forests.vote, {}, {"trees": 5})
def test_vote(shown, trees=7):
    positive, negative = re.search(r"\*(\w+)\* if its rule holds and \*(\w+)\*", shown.prompt).groups()
    patient = {name: int(value) for name, value in re.findall(r"(\w+) (\d+) \(", shown.prompt)}
    rules = [rule.replace("*", "") for _, rule in table(shown.prompt)[1:]]
    assert len(rules) == trees
    votes = sum(eval(rule, {}, patient) for rule in rules)
    return {"votes": votes, "prediction": positive if votes > trees / 2 else negative}


@checks(forests.majority_accuracy, distinct=0.55)
def test_majority_accuracy(shown):
    return scipy.stats.binom.sf(1, 3, numbers(shown.prompt)[0])
