def cheapest_threshold(actual, scores, miss, alarm):
    """Return the score that is cheapest as a threshold, and its total cost."""
    raise NotImplementedError
