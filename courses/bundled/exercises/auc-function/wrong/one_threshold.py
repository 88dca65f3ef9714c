"""Turns the scores into classes first, which throws the ranking away."""


def auc(actual, scores):
    positives = [score >= 0.5 for label, score in zip(actual, scores, strict=True) if label == 1]
    negatives = [score >= 0.5 for label, score in zip(actual, scores, strict=True) if label == 0]
    if not positives or not negatives:
        return None
    wins = sum(p > n for p in positives for n in negatives)
    ties = sum(p == n for p in positives for n in negatives)
    return (wins + ties / 2) / (len(positives) * len(negatives))
