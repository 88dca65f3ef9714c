from math import log


def entropy(counts):
    shares = [count / sum(counts) for count in counts if count > 0]
    return sum(-share * log(share) for share in shares)
