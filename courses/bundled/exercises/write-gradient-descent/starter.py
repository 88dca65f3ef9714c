import numpy as np


def descend(x, y, rate, steps):
    """Return [w, b] after gradient descent on the mean squared error."""
    w, b = 0.0, 0.0
    # In each step, work out the errors and then move both w and b.
    return [w, b]
