import statistics

import numpy as np
from sklearn.model_selection import KFold, train_test_split

from exercises.generators import validation
from tests.exercises.generators.harness import checks, numbers, table


@checks(validation.pick_depth)
def test_pick_depth(shown):
    depths, training, held_out = np.array(shown.figures[0].table.rows, int).T
    assert (np.diff(training) >= 0).all() and (training >= held_out).all()
    assert np.diff(np.sort(held_out))[-1] >= 2, "the peak is hard to see"
    best, other = held_out.argmax(), list(depths).index(numbers(shown.parts[1].prompt)[0])
    return [depths[best], "It overfits" if training[other] > training[best] else "It underfits"]


@checks(validation.stratified_counts)
def test_stratified_counts(shown):
    grades = np.repeat(range(3), [int(cell) for cell in table(shown.prompt)[1]])
    size = round(len(grades) * numbers(shown.prompt)[-1] / 100)
    parts = train_test_split(grades, test_size=size, stratify=grades, random_state=0)
    return np.column_stack([np.bincount(part) for part in parts])


@checks(validation.fold_sizes)
def test_fold_sizes(shown):
    patients, aside, depths, folds = map(int, numbers(shown.prompt))
    fits = [split for _ in range(depths) for split in KFold(folds).split(np.arange(patients - aside))]
    ((fitted, fold),) = {(len(train), len(held_out)) for train, held_out in fits}
    return {"fold": fold, "fitted": fitted, "fits": len(fits)}


@checks(validation.fold_means)
def test_fold_means(shown):
    _, *columns = zip(*table(shown.prompt), strict=True)
    means = {name: statistics.mean(map(float, scores)) for name, *scores in columns}
    return [max(means, key=means.get), max(means.values())]
