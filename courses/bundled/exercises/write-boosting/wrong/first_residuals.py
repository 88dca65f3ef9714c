"""Fits every tree to the residuals of the mean."""

import numpy as np


def boost(x, y, cuts, rate):
    predicted, residuals = np.full(len(y), y.mean()), y - y.mean()
    for cut in cuts:
        predicted += rate * np.where(x <= cut, residuals[x <= cut].mean(), residuals[x > cut].mean())
    return predicted
