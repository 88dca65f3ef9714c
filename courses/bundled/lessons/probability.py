import numpy as np

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Figure


def patients(canvas):
    ax = canvas.add_axes((0, 0, 1, 1), xlim=(-1, 14), ylim=(-0.8, 10.9))
    ax.set_axis_off()
    column, row = np.meshgrid(range(10), range(10))
    fever = row >= 6
    flu = (fever & (column < 4)) | ((row == 5) & (column < 4))
    ax.fill_between([-0.5, 9.5], 5.5, 9.5, fc=plots.FAINT, ec=plots.INK)
    plots.scatter(
        ax, np.column_stack([column.ravel(), row.ravel()]), ~flu.ravel(), ["flu", "no flu"], size=10
    )
    for height, name, group in (7.5, "Fever", fever), (2.5, "No fever", ~fever):
        ax.text(10, height, f"{name}:\n{flu[group].sum()} of {group.sum()}\nhave flu", va="center")
    ax.legend(loc="upper center", ncols=2, bbox_to_anchor=(0.37, 1))


def bell(canvas):
    ax = canvas.add_axes((0.03, 0.22, 0.94, 0.75), xlim=(-3.5, 3.5), ylim=(0, 1.05), yticks=[])
    ax.spines["left"].set_visible(False)
    x = np.linspace(-3.5, 3.5, 141)
    height = np.exp(-(x**2) / 2)
    for reach in 1, 2:
        ax.fill_between(x, height, where=abs(x) < reach + 0.01, color=plots.COLOURS[1], alpha=0.2, lw=0)
    ax.plot(x, height, color=plots.INK)
    ax.vlines(0, 0, 1, plots.MUTED, lw=0.8)
    for middle, level, share in (0.5, 0.35, "34%"), (1.48, 0.05, "13.5%"), (2.7, 0.12, "2.5%"):
        for side in -1, 1:
            ax.text(side * middle, level, share, ha="center", size=11)
    ax.set(xticks=range(-3, 4), xlabel="Standard deviations from the mean")


def generate(_rng):
    return Illustrations(
        figures={
            "patients": Figure(
                svg=plots.render(patients, (360, 290)),
                alt="A grid of 100 patients. A box holds the 40 with a fever, of whom 16 have flu. "
                "Of the 60 outside it, 4 have flu.",
            ),
            "bell": Figure(
                svg=plots.render(bell, (360, 230)),
                alt="A bell curve. On each side of the mean, 34% lie within one standard deviation, "
                "13.5% between one and two, and 2.5% beyond two.",
            ),
        }
    )
