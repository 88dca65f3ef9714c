def forest_accuracy(trees, actual):
    right = 0
    for patient, truth in enumerate(actual):
        votes = [tree[patient] for tree in trees]
        # `max` returns the first of several that tie.
        right += max(sorted(set(votes)), key=votes.count) == truth
    return right / len(actual)
