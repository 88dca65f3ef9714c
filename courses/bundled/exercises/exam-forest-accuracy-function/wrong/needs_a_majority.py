"""Counts a patient only if more than half of the trees are right."""


def forest_accuracy(trees, actual):
    right = 0
    for patient, truth in enumerate(actual):
        votes = [tree[patient] for tree in trees]
        right += votes.count(truth) > len(votes) / 2
    return right / len(actual)
