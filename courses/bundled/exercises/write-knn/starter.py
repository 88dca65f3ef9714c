def knn_predict(points, labels, new, k):
    """Return the label that wins a vote among the k points nearest to `new`."""
    # 1. Measure the distance from `new` to each point.
    # 2. Keep the labels of the k nearest.
    # 3. Count the votes.
    raise NotImplementedError
