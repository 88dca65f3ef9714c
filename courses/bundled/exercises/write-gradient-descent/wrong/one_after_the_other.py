"""Moves the intercept by the errors of the weight that has already moved."""


def descend(x, y, rate, steps):
    w, b = 0.0, 0.0
    for _ in range(steps):
        w -= rate * 2 * ((w * x + b - y) * x).mean()
        b -= rate * 2 * (w * x + b - y).mean()
    return [w, b]
