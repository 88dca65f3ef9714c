import numpy as np
from sklearn.naive_bayes import BernoulliNB
from sklearn.tree import DecisionTreeClassifier

from exercises.generators import categorical
from tests.exercises.generators.harness import checks, table


@checks(categorical.which_fits)
def test_which_fits(shown):
    rows = np.array(table(shown.prompt)[1:])
    features, counts = rows[:, :3] == "yes", rows[:, 3:].astype(int)
    patients = features.repeat(2, axis=0), [0, 1] * 8, counts.ravel()
    bayes, tree = (
        (model.fit(*patients).predict(features) == counts.argmax(axis=1)).all()
        for model in (BernoulliNB(), DecisionTreeClassifier(max_depth=2, random_state=0))
    )
    return [["Neither of them", "Only the tree of depth 2"], ["Only naive Bayes", "Both of them"]][
        int(bayes)
    ][int(tree)]


def test_the_reasoning_by_eye_agrees_with_the_fitted_models():
    for seed in range(100):
        question = categorical.which_fits(np.random.default_rng(seed))
        (key,) = (option.text for option in question.options if option.correct)
        assert ("evidence adds up" in question.solution) == (key in ("Only naive Bayes", "Both of them"))
        assert ("that is depth 3" in question.solution) == (key in ("Only naive Bayes", "Neither of them"))
