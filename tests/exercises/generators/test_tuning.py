import numpy as np
from sklearn.model_selection import ParameterGrid

from exercises.generators import tuning
from tests.exercises.generators.harness import checks, numbers, table


@checks(tuning.more_data)
def test_more_data(shown):
    goal = numbers(shown.prompt)[0]
    _, training, validation = np.array(shown.figures[0].table.rows, float).T
    advice = {
        "holdout": validation[-1] >= goal,
        "more rows": validation[-1] < goal < training[-1] and validation[-1] > validation[-2],
        "flexible": training[-1] < goal and validation[-1] == validation[-3],
    }
    [option] = [text for text in shown.options for words in advice if advice[words] and words in text]
    return option


@checks(tuning.count_fits)
def test_count_fits(shown):
    grid = ParameterGrid({name: numbers(values) for name, values in table(shown.prompt)[1:]})
    inner, outer = (int(numbers(text)[0]) for text in (shown.prompt, shown.parts[1].prompt))
    search = [*((candidate, fold) for candidate in grid for fold in range(inner)), "refit"]
    return [len(search), len(search * outer)]
