def best_split(values, labels):
    """Return (threshold, weighted Gini impurity) for the best split, or None if there is no split."""
    # 1. List the thresholds halfway between neighbouring distinct values.
    # 2. For each, divide the labels into left and right, and weight the two impurities.
    # 3. Keep the lowest.
    raise NotImplementedError
