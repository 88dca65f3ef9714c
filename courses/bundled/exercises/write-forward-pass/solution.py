import numpy as np


def forward(x, layers):
    values = np.array(x, dtype=float)
    for weights, intercepts in layers:
        scores = np.array(weights) @ values + intercepts
        values = np.maximum(scores, 0)
    shares = np.exp(scores - scores.max())
    return shares / shares.sum()
