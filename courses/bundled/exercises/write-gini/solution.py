def gini(counts):
    total = sum(counts)
    if total == 0:
        return 0.0
    return 1 - sum((count / total) ** 2 for count in counts)
