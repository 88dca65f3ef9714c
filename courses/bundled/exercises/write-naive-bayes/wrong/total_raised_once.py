def naive_bayes(rows, labels, new, alpha):
    scores = {}
    for label in set(labels):
        own = [row for row, each in zip(rows, labels, strict=True) if each == label]
        score = len(own) / len(rows)
        for column, value in enumerate(new):
            matches = sum(row[column] == value for row in own)
            score *= (matches + alpha) / (len(own) + alpha)
        scores[label] = score
    total = sum(scores.values())
    return {label: score / total for label, score in scores.items()}
