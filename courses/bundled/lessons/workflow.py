import numpy as np
from sklearn.datasets import load_iris

from grader import plots
from grader.illustrations import Illustrations


def matched(rows, features):
    """The chance that at least one of the rows has a given combination of yes-or-no features."""
    return 1 - (1 - 0.5**features) ** rows


def matches(ax):
    features = np.arange(1, 26)
    for rows, style in (1000, "solid"), (100_000, "dashed"):
        ax.plot(features, 100 * matched(rows, features), ls=style, lw=2, label=f"{rows:,} rows")
    ax.grid()


def generate(_rng):
    iris = load_iris()
    parts = {
        "half": plots.Node("Training rows\nYours to study\nand to fit"),
        "a quarter": plots.Node("Hidden test rows\nA provisional\nscore each time"),
        "the rest": plots.Node("Holdout\nOpened once,\nfor your mark"),
    }
    return Illustrations(
        figures={
            "matches": plots.plot(
                matches,
                alt="With 1,000 rows the chance of a match collapses at about 10 features, and with 100,000 "
                "rows at about 17.",
                x_label="Yes-or-no features",
                y_label="New patients with a match (%)",
            ),
            "iris": plots.plot(
                lambda ax: plots.scatter(
                    ax, iris.data[:, 2:], iris.target, iris.target_names.tolist(), size=5
                ),
                alt="Setosa has the smallest petals, in a clump of its own. Versicolor's are middling and "
                "virginica's the largest, and those two overlap a little.",
                x_label="Petal length (cm)",
                y_label="Petal width (cm)",
            ),
            "parts": plots.tree(
                plots.Node("All the rows", parts),
                alt="The rows are split three ways: half for training, a quarter as hidden test rows and a "
                "quarter as the holdout.",
            ),
        },
        values={"matched": f"{matched(1000, 15):.0%}"},
    )
