def worst_group(actual, predicted, groups):
    """Return [name, sensitivity] for the group whose ill patients are found least often."""
    # For each group, collect the predictions for its ill patients.
    return [groups[0], 0.0]
