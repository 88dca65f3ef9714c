import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

SIZES = [30, 100, 250, 500, 1000, 2000]


def learning(model, X, y):
    """Return the learning curve's figure and its last validation score. Small sizes are averaged."""
    scores = []
    for size in SIZES:
        parts = [slice(start, start + size) for start in range(0, SIZES[-1], size)][:3]
        tries = [(model.fit(X[p], y[p]).score(X[p], y[p]), model.score(X[2000:], y[2000:])) for p in parts]
        scores.append(100 * np.mean(tries, axis=0))
    training, validation = np.transpose(scores)

    def draw(ax):
        ax.plot(SIZES, training, "^-", label="training")
        ax.plot(SIZES, validation, "o--", label="validation")
        ax.grid()

    rows = [[f"{value:.0f}" for value in row] for row in zip(SIZES, training, validation, strict=True)]
    figure = plots.plot(
        draw,
        alt=f"As the rows grow from 30 to 2,000, training accuracy goes from {rows[0][1]}% to "
        f"{rows[-1][1]}%, "
        f"and validation accuracy from {rows[0][2]}% to {rows[-1][2]}%.",
        x_label="Training rows",
        y_label="Accuracy (%)",
        axes=Region(x=(-50, 2050), y=(60, 102)),
        table=Table(header=["Rows", "Training (%)", "Validation (%)"], rows=rows),
    )
    return figure, f"{validation[-1]:.0f}%"


def searches(rng):
    def panel(x, y):
        def draw(ax):
            ax.axvspan(0.58, 0.76, color=plots.COLOURS[0], alpha=0.2, lw=0)
            ax.plot(x, y, "o", color=plots.COLOURS[1])
            ax.vlines(x, 0, 0.05, color=plots.INK)

        return draw

    thirds = [0.17, 0.5, 0.83]
    scattered = np.linspace(0.08, 0.92, 9) + rng.uniform(-0.04, 0.04, 9), rng.uniform(0.12, 0.92, 9)
    return plots.panels(
        {"Grid search": panel(np.repeat(thirds, 3), thirds * 3), "Random search": panel(*scattered)},
        axes=Region(x=(0, 1), y=(0, 1)),
        alt="A three-by-three grid of points misses a narrow upright band. Of nine scattered points, some "
        "hit it.",
    )


def nested():
    def draw(canvas):
        ax = canvas.add_axes((0, 0, 1, 1), xlim=(-0.1, 4.1), ylim=(5.1, -0.7))
        ax.set_axis_off()

        def box(row, left, width, text, fill):
            ax.barh(row, width, 0.7, left=left, fc=fill, ec=plots.MUTED)
            ax.text(left + width / 2, row, text, ha="center", va="center")

        box(0, 0, 3, "given to the search", "white")
        box(0, 3, 1, "set aside", "#f7d9c2")
        for row, fold in np.ndindex(3, 3):
            box(1.2 + row * 0.9, fold, 1, *(("compare", "#cfe4f2") if row == fold else ("fit", "white")))
        box(4.3, 0, 3, "refit the winner", "white")
        box(4.3, 3, 1, "score", "#f7d9c2")

    return plots.Figure(
        svg=plots.render(draw, (360, 220)),
        alt="A quarter of the rows is set aside. Three inner folds of the rest compare the candidates. The "
        "winner is refitted to those three, and scored on the quarter that was set aside.",
    )


def generate(rng):
    X = rng.normal(size=(4000, 4))[::-1]
    y = X[:, 0] + X[:, 1] + X[:, 2] + 1.1 * (X[:, 3] ** 2 - 1) + rng.normal(0, 0.2, len(X)) > 0
    stiff, level = learning(LogisticRegression(), X, y)
    flexible, reached = learning(DecisionTreeClassifier(random_state=0), X, y)
    return Illustrations(
        figures={"stiff": stiff, "flexible": flexible, "searches": searches(rng), "nested": nested()},
        values={"stiff": level, "flexible": reached},
    )
