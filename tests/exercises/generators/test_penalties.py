import numpy as np

from exercises.generators import penalties
from tests.exercises.generators.harness import checks, numbers


@checks(penalties.penalised_loss)
def test_penalised_loss(shown):
    error, _, alpha, *weights = numbers(shown.prompt)
    return [error + alpha * np.linalg.norm(weights, order) ** order for order in (2, 1)]


@checks(penalties.read_path)
def test_read_path(shown):
    data = shown.figures[0].table
    used = {
        float(alpha): [name for name, weight in zip(data.header[1:], weights, strict=True) if float(weight)]
        for alpha, *weights in data.rows
    }
    [last] = next(names for names in used.values() if len(names) == 1)
    return [last, len(used[numbers(shown.parts[1].prompt)[0]])]
