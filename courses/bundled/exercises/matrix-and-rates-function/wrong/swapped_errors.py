"""Names each error after what the patient has, not what the model said."""


def share(part, whole):
    return part / whole if whole else None


def matrix_and_rates(actual, predicted, positive):
    pairs = [(a == positive, p == positive) for a, p in zip(actual, predicted, strict=True)]
    tp, fp = pairs.count((True, True)), pairs.count((True, False))
    fn, tn = pairs.count((False, True)), pairs.count((False, False))
    return {
        "tp": tp,
        "fn": fn,
        "fp": fp,
        "tn": tn,
        "sensitivity": share(tp, tp + fn),
        "specificity": share(tn, tn + fp),
        "precision": share(tp, tp + fp),
    }
