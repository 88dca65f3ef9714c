def neighbours_mean(rows, targets, new, k):
    """Return the mean target of the k rows that are nearest to the new one."""
    raise NotImplementedError
