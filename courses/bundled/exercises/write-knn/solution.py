from collections import Counter
from math import dist


def knn_predict(points, labels, new, k):
    # The sort is stable, so points at the same distance keep their order.
    order = sorted(range(len(points)), key=lambda row: dist(points[row], new))
    votes = Counter(labels[row] for row in order[:k])
    # Of equal counts, most_common gives the label that it met first, which is the nearest.
    return votes.most_common(1)[0][0]
