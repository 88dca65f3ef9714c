def fill_gaps(train, new):
    """Return `new` with its gaps filled by the means and modes of `train`."""
    raise NotImplementedError
