def reliability(actual, probabilities, edges):
    """Return [mean probability, share ill] for each bin that holds anyone."""
    # A patient's bin is the number of edges that their probability reaches.
    return []
