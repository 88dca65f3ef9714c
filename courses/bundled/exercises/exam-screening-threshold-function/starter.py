def screening_threshold(actual, scores, wanted):
    """Return the highest score that is sensitive enough as a threshold, and its specificity."""
    raise NotImplementedError
