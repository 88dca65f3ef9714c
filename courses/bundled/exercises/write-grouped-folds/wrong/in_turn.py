"""Deals the patients round the folds, however many rows each fold has."""

from collections import Counter


def grouped_folds(patients, k):
    order = [patient for patient, _ in Counter(patients).most_common()]
    return [order.index(patient) % k for patient in patients]
