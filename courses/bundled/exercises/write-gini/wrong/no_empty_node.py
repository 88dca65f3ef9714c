def gini(counts):
    return 1 - sum((count / sum(counts)) ** 2 for count in counts)
