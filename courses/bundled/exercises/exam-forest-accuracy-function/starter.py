def forest_accuracy(trees, actual):
    """Return the share of the patients for whom the trees' vote is right."""
    raise NotImplementedError
