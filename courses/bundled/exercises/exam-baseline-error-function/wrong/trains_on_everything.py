"""Lets the held-out rows into the training mean."""


def baseline_error(targets, folds):
    patients = list(zip(targets, folds, strict=True))
    errors = []
    for held_out in set(folds):
        training = targets
        testing = [target for target, fold in patients if fold == held_out]
        prediction = sum(training) / len(training)
        errors.append(sum(abs(target - prediction) for target in testing) / len(testing))
    return sum(errors) / len(errors), max(errors)
