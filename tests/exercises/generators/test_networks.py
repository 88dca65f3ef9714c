from itertools import pairwise

import numpy as np
from scipy.special import logit
from sklearn.neural_network import MLPClassifier

from exercises.generators import networks
from tests.exercises.generators.harness import checks, numbers, table


@checks(networks.forward_pass)
def test_forward_pass(shown):
    units = np.array([numbers(" ".join(cells)) for _, *cells in table(shown.prompt)[1:]])
    network = MLPClassifier(2).partial_fit(np.eye(2), [0, 1], classes=[0, 1])
    network.coefs_, network.intercepts_ = [units[:2, :2].T, units[2:, :2].T], [units[:2, 2], units[2:, 2]]
    probability = network.predict_proba([numbers(shown.prompt)[:2]])[0, 1]
    return [logit(probability), probability]


@checks(networks.count_parameters)
def test_count_parameters(shown):
    height, width, hidden, classes = map(int, numbers(shown.prompt))
    layers = pairwise([height * width, hidden, classes])
    return sum(np.empty((inputs, units)).size + units for inputs, units in layers)
