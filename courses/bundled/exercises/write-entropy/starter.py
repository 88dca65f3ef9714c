def entropy(counts):
    """Return the entropy, in bits, of a node with these class counts."""
    # math.log2 gives base-2 logarithms. Take care: it refuses 0.
    raise NotImplementedError
