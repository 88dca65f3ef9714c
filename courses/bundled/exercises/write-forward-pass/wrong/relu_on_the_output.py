import numpy as np


def forward(x, layers):
    values = np.array(x, dtype=float)
    for weights, intercepts in layers:
        values = np.maximum(np.array(weights) @ values + intercepts, 0)
    shares = np.exp(values - values.max())
    return shares / shares.sum()
