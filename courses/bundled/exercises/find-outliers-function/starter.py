def find_outliers(values, limit):
    """Return the positions of the values more than `limit` MADs from the median."""
    raise NotImplementedError
