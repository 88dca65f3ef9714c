from collections import Counter


def knn_predict(points, labels, new, k):
    away = [sum(abs(a - b) for a, b in zip(point, new, strict=True)) for point in points]
    order = sorted(range(len(points)), key=lambda row: away[row])
    return Counter(labels[row] for row in order[:k]).most_common(1)[0][0]
