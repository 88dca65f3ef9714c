def matrix_and_rates(actual, predicted, positive):
    """The counts tp, fn, fp and tn, with sensitivity, specificity and precision, in a dictionary."""
    tp = fn = fp = tn = 0
    # Put each patient in one of the four cells, then work out the rates.
    return {
        "tp": tp,
        "fn": fn,
        "fp": fp,
        "tn": tn,
        "sensitivity": None,
        "specificity": None,
        "precision": None,
    }
