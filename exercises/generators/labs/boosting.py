"""The number of boosted trees against their curve and its errors."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from exercises.generators.labs._fits import stage
from exercises.generators.labs._lab import Lab, Position, axis
from exercises.generators.labs._lines import Doses
from grader.generating import fixed

RATE = 0.3
TREES = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 80, 100]


def generate(rng: np.random.Generator) -> Lab:
    doses = Doses(rng, 60)
    dose, response = doses.train
    everywhere = np.concatenate([dose, doses.test[0], doses.grid])[:, None]
    stages = [np.full(len(everywhere), response.mean())]
    for _ in range(TREES[-1]):
        residuals = response - stages[-1][: len(dose)]
        tree = DecisionTreeRegressor(max_depth=2, random_state=0).fit(dose[:, None], residuals)
        stages.append(stages[-1] + RATE * tree.predict(everywhere))
    fitted, tested, curves = np.split(np.array(stages)[TREES], [len(dose), -len(doses.grid)], axis=1)
    train = np.sqrt(((fitted - response) ** 2).mean(axis=1))
    test = np.sqrt(((tested - doses.test[1]) ** 2).mean(axis=1))
    scores = list(zip(-train, -test, strict=True))
    x = axis("Trees", -0.08, 2.08, []) | {"ticks": [[np.log10(n), str(n)] for n in (1, 3, 10, 30, 100)]}
    return Lab(
        title="How many trees should be added?",
        control="Trees",
        readings=["Training RMSE", "Test RMSE"],
        remarks=[
            "Too few: each tree mends only part of what is left, and much of the pattern is still missing.",
            "About right: the steps follow the pattern.",
            "Too many: the residuals are now mostly noise, and the new trees are fitting it.",
        ],
        positions=[
            Position(
                label=str(trees),
                at=np.log10(trees),
                readings=[fixed(train[index], 2), fixed(test[index], 2)],
                remark=stage(scores, index),
            )
            for index, trees in enumerate(TREES)
        ],
        start=0,
        panels=[doses.fits(list(curves)), doses.errors(x, train.tolist(), test.tolist())],
        credit=f"{doses.credit} The trees have a depth of 2, and the learning rate is {RATE}.",
    )
