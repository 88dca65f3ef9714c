from math import log2


def entropy(counts):
    shares = [count / sum(counts) for count in counts if count > 0]
    return sum(-share * log2(share) for share in shares)
