import numpy as np
from sklearn.linear_model import RidgeClassifier

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

GROUPS = {"Age": [0], "Left arm": [1], "Right arm": [2], "Both arms": [1, 2]}


def stages(rng):
    dose = np.linspace(0, 10, 40)
    response = rng.normal(2 + 6 * np.exp(-(((dose - 6) / 2.6) ** 2)), 0.6)
    left = np.arange(len(dose)) < np.arange(1, len(dose))[:, None]
    fits = [np.full(len(dose), response.mean())]
    for _ in range(30):
        residuals = response - fits[-1]
        stumps = np.array([np.where(s, residuals[s].mean(), residuals[~s].mean()) for s in left])
        fits.append(fits[-1] + 0.5 * stumps[((residuals - stumps) ** 2).sum(axis=1).argmin()])

    def panel(trees):
        def draw(ax):
            ax.plot(dose, response, ".", color=plots.COLOURS[1])
            ax.step(dose, fits[trees], where="mid", color=plots.COLOURS[0], lw=2)

        return draw

    return plots.panels(
        {
            "The mean": panel(0),
            "After 1 tree": panel(1),
            "After 4 trees": panel(4),
            "After 30 trees": panel(30),
        },
        axes=Region(x=(-0.3, 10.3), y=(0, 10)),
        alt="Points that rise to a peak and fall. A level line becomes one step, then a rough hump, and then "
        "a staircase that follows the points closely.",
    )


def twins(rng):
    age, pressure = rng.normal(size=(2, 6000))
    X = np.column_stack([age, rng.normal(pressure, 0.2), rng.normal(pressure, 0.2)])
    y = 0.7 * age + pressure + rng.normal(0, 0.4, len(X)) > 0
    model = RidgeClassifier(alpha=100).fit(X[:3000], y[:3000])
    X, y, falls = X[3000:], y[3000:], []
    for columns in GROUPS.values():
        shuffled = X.copy()
        shuffled[:, columns] = rng.permutation(X[:, columns])
        falls.append(round(100 * (model.score(X, y) - model.score(shuffled, y))))

    def draw(ax):
        ax.bar_label(ax.bar(list(GROUPS), falls, 0.6, color=plots.COLOURS[1]))
        ax.tick_params(axis="x", labelsize=11)

    return plots.plot(
        draw,
        alt="Bars of the fall in accuracy. Each arm's is lower than that of age, and both arms' is the "
        "highest.",
        x_label="Shuffled",
        y_label="Fall in accuracy (points)",
        table=Table(
            header=["Shuffled", "Fall"], rows=[[n, str(f)] for n, f in zip(GROUPS, falls, strict=True)]
        ),
    )


def generate(rng):
    return Illustrations(figures={"stages": stages(rng), "twins": twins(rng)})
