def auc(actual, scores):
    positives = [score for label, score in zip(actual, scores, strict=True) if label == 1]
    negatives = [score for label, score in zip(actual, scores, strict=True) if label == 0]
    if not positives or not negatives:
        return None
    wins = sum(p > n for p in positives for n in negatives)
    ties = sum(p == n for p in positives for n in negatives)
    return (wins + ties / 2) / (len(positives) * len(negatives))
