def baseline_error(targets, folds):
    """Return the mean and the largest of the folds' mean absolute errors."""
    raise NotImplementedError
