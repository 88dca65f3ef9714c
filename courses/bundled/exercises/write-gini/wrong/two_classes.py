def gini(counts):
    if sum(counts) == 0:
        return 0.0
    share = counts[0] / sum(counts)
    return 2 * share * (1 - share)
