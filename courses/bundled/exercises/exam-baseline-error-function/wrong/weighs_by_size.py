"""Averages over patients, so that a large fold counts for more."""


def baseline_error(targets, folds):
    patients = list(zip(targets, folds, strict=True))
    errors = []
    for held_out in set(folds):
        training = [target for target, fold in patients if fold != held_out]
        testing = [target for target, fold in patients if fold == held_out]
        prediction = sum(training) / len(training)
        errors.append(sum(abs(target - prediction) for target in testing) / len(testing))
    sizes = [folds.count(fold) for fold in set(folds)]
    return sum(error * size for error, size in zip(errors, sizes, strict=True)) / len(folds), max(errors)
