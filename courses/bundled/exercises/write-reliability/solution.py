import numpy as np


def reliability(actual, probabilities, edges):
    actual, probabilities = np.array(actual), np.array(probabilities)
    bins = np.searchsorted(edges, probabilities, side="right")
    return [[probabilities[bins == b].mean(), actual[bins == b].mean()] for b in np.unique(bins)]
