import numpy as np
from scipy.stats import binomtest

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

FOUND = {"Everyone": (170, 200), "Men": (146, 160), "Women": (24, 40)}


def groups(rates):
    def draw(ax):
        for place, (rate, low, high) in enumerate(rates):
            ax.errorbar(
                place, rate, [[rate - low], [high - rate]], fmt="o", color=plots.COLOURS[1], capsize=5
            )
        ax.set_xticks(range(len(FOUND)), list(FOUND))
        ax.grid(axis="y")

    rows = [[name, *(f"{value:.0f}%" for value in row)] for name, row in zip(FOUND, rates, strict=True)]
    return plots.plot(
        draw,
        alt="The sensitivity for everyone is close to the men's. The women's is far lower, with a wide "
        "interval.",
        y_label="Sensitivity (%)",
        axes=Region(x=(-0.5, 2.5), y=(0, 100)),
        table=Table(header=["Group", "Sensitivity", "From", "To"], rows=rows),
    )


def forward():
    def draw(canvas):
        ax = canvas.add_axes((0, 0, 1, 1), xlim=(-0.1, 5.1), ylim=(4.4, -0.6))
        ax.set_axis_off()
        for row in range(4):
            for left, width, text, fill in [(0, row + 1, "fit", "white"), (row + 1, 1, "score", "#f7d9c2")]:
                ax.barh(row, width, 0.7, left=left, fc=fill, ec=plots.MUTED)
                ax.text(left + width / 2, row, text, ha="center", va="center")
        ax.text(0, 4, "earlier", va="center")
        ax.text(5, 4, "later", ha="right", va="center")

    return plots.Figure(
        svg=plots.render(draw, (360, 190)),
        alt="Four rounds. Each is fitted to a longer stretch from the start, and scored on the next stretch.",
    )


def generate(rng):
    tests = [binomtest(*counts) for counts in FOUND.values()]
    rates = 100 * np.array([[test.statistic, *test.proportion_ci(method="wilson")] for test in tests])
    return Illustrations(
        figures={"groups": groups(rates), "forward": forward()},
        values={"women_low": f"{rates[2, 1]:.0f}%", "women_high": f"{rates[2, 2]:.0f}%"},
    )
