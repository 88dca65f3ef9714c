from math import log2


def entropy(counts):
    if 0 in counts:
        return 0.0
    return sum(-count / sum(counts) * log2(count / sum(counts)) for count in counts)
