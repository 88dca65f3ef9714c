"""Gives a tie to the first tree's class."""


def forest_accuracy(trees, actual):
    right = 0
    for patient, truth in enumerate(actual):
        votes = [tree[patient] for tree in trees]
        # `max` returns the first of several that tie.
        right += max(votes, key=votes.count) == truth
    return right / len(actual)
