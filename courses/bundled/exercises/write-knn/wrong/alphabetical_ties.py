from collections import Counter
from math import dist


def knn_predict(points, labels, new, k):
    pairs = sorted((dist(point, new), label) for point, label in zip(points, labels, strict=True))
    return Counter(label for _, label in pairs[:k]).most_common(1)[0][0]
