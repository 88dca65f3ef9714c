"""Takes the cells in the order that scikit-learn gives them, whichever class is positive."""

from sklearn.metrics import confusion_matrix


def share(part, whole):
    return part / whole if whole else None


def matrix_and_rates(actual, predicted, positive):
    tn, fp, fn, tp = confusion_matrix(actual, predicted).ravel()
    return {
        "tp": tp,
        "fn": fn,
        "fp": fp,
        "tn": tn,
        "sensitivity": share(tp, tp + fn),
        "specificity": share(tn, tn + fp),
        "precision": share(tp, tp + fp),
    }
