"""Starts every class at fold 0, so the first folds get all the spare rows."""


def stratified_folds(labels, k):
    return [labels[:row].count(label) % k for row, label in enumerate(labels)]
