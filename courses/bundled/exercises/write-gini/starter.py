def gini(counts):
    """Return the Gini impurity of a node with these class counts."""
    # Turn each count into a share of the total, then use the formula.
    raise NotImplementedError
