def stratified_folds(labels, k):
    folds = [0] * len(labels)
    # Sorting is stable, so the rows of a class keep their order.
    rows = sorted(range(len(labels)), key=lambda row: labels[row])
    for turn, row in enumerate(rows):
        folds[row] = turn % k
    return folds
