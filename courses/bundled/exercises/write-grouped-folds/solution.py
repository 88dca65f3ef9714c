from collections import Counter


def grouped_folds(patients, k):
    sizes, fold_of = [0] * k, {}
    for patient, rows in Counter(patients).most_common():
        fold_of[patient] = sizes.index(min(sizes))
        sizes[fold_of[patient]] += rows
    return [fold_of[patient] for patient in patients]
