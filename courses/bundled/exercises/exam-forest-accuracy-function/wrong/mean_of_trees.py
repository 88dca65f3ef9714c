"""Averages the trees' own accuracies, and takes no vote."""


def forest_accuracy(trees, actual):
    right = 0
    for patient, truth in enumerate(actual):
        votes = [tree[patient] for tree in trees]
        right += votes.count(truth) / len(votes)
    return right / len(actual)
