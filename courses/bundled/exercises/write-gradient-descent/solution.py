def descend(x, y, rate, steps):
    w, b = 0.0, 0.0
    for _ in range(steps):
        error = w * x + b - y
        w -= rate * 2 * (error * x).mean()
        b -= rate * 2 * error.mean()
    return [w, b]
