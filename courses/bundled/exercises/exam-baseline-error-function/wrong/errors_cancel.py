"""Averages the errors before it drops their signs."""


def baseline_error(targets, folds):
    patients = list(zip(targets, folds, strict=True))
    errors = []
    for held_out in set(folds):
        training = [target for target, fold in patients if fold != held_out]
        testing = [target for target, fold in patients if fold == held_out]
        prediction = sum(training) / len(training)
        errors.append(abs(sum(target - prediction for target in testing)) / len(testing))
    return sum(errors) / len(errors), max(errors)
