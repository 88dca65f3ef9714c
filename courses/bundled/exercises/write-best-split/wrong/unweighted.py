from collections import Counter
from itertools import pairwise


def gini(labels):
    return 1 - sum((count / len(labels)) ** 2 for count in Counter(labels).values())


def best_split(values, labels):
    best = None
    for low, high in pairwise(sorted(set(values))):
        threshold = (low + high) / 2
        left = [label for value, label in zip(values, labels, strict=True) if value <= threshold]
        right = [label for value, label in zip(values, labels, strict=True) if value > threshold]
        impurity = (gini(left) + gini(right)) / 2
        if best is None or impurity < best[1] - 1e-9:
            best = (threshold, impurity)
    return best
