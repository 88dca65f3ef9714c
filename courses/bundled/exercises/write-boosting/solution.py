import numpy as np


def boost(x, y, cuts, rate):
    predicted = np.full(len(y), y.mean())
    for cut in cuts:
        residuals, left = y - predicted, x <= cut
        predicted += rate * np.where(left, residuals[left].mean(), residuals[~left].mean())
    return predicted
