import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import lasso_path

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

GRID = np.linspace(-1, 1, 61)
NAMED = {"bmi": "-", "s5": "--", "bp": "-.", "s1": ":"}


def truth(x):
    return np.sin(3 * x)


def repeats(rng):
    x = np.linspace(-1, 1, 20)
    samples = rng.normal(truth(x), 0.45, (8, len(x)))

    def panel(degree, alpha):
        powers = np.vander(x, degree + 1)
        penalty = alpha * np.diag([1] * degree + [0])
        weights = np.linalg.solve(powers.T @ powers + penalty, powers.T @ samples.T)

        def draw(ax):
            ax.plot(GRID, np.vander(GRID, degree + 1) @ weights, color=plots.COLOURS[1], lw=0.7, alpha=0.7)
            ax.plot(GRID, truth(GRID), "--", color=plots.INK, lw=2)

        return draw

    return plots.panels(
        {
            "A straight line:\nhigh bias": panel(1, 0),
            "Powers up to 3:\nabout right": panel(3, 0),
            "Powers up to 13:\nhigh variance": panel(13, 0),
            "Powers up to 13,\nwith a penalty": panel(13, 0.05),
        },
        axes=Region(x=(-1, 1), y=(-2.4, 2.4)),
        alt="Eight fits to an S-shaped truth, in four panels. Straight lines agree and miss the bends. Cubic "
        "curves follow it closely. Curves with 13 powers swing widely, and with a penalty they follow it "
        "again.",
    )


def path(names, alphas, weights):
    def draw(ax):
        ax.axhline(0, color=plots.MUTED, lw=0.8)
        for name, line in zip(names, weights, strict=True):
            if name in NAMED:
                ax.plot(np.log10(alphas), line, NAMED[name], lw=2, label=name)
            else:
                ax.plot(np.log10(alphas), line, color=plots.MUTED, lw=0.7)
        ax.set_xticks([-2, -1, 0, 1, 2], ["0.01", "0.1", "1", "10", "100"])

    return plots.plot(
        draw,
        alt="Ten weights shrink to zero as alpha grows. That of s1 starts largest and is almost gone by an "
        "alpha of 2. Those of bp, s5 and bmi last longest.",
        x_label="Alpha",
        y_label="Weight",
    )


def generate(rng):
    data = load_diabetes(scaled=False)
    X = (data.data - data.data.mean(axis=0)) / data.data.std(axis=0)
    alphas, weights, _ = lasso_path(X, data.target - data.target.mean(), alphas=np.logspace(2, -2, 41))
    return Illustrations(
        figures={"repeats": repeats(rng), "path": path(data.feature_names, alphas, weights)},
        values={"kept": str(np.count_nonzero(weights[:, np.abs(alphas - 10).argmin()]))},
    )
