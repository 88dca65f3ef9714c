def naive_bayes(rows, labels, new, alpha):
    """Return {class: posterior probability} for the patient `new`."""
    # 1. For each class, start from its prior.
    # 2. Multiply by the smoothed likelihood of each of the patient's values.
    # 3. Divide each score by the sum of the scores.
    raise NotImplementedError
