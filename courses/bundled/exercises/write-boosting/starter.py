import numpy as np


def boost(x, y, cuts, rate):
    """Return the training predictions after one two-leaf tree for each cut."""
    # Start from this. For each cut, work out the residuals and correct each side by its mean.
    return np.full(len(y), y.mean())
