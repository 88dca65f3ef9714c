import numpy as np

from grader import plots
from grader.illustrations import Illustrations


def generate(rng):
    share = np.linspace(0, 1, 21)
    gini = 2 * share * (1 - share)
    curve = plots.plot(lambda ax: ax.plot(share, gini), alt="An arch", x_label="Share", y_label="Gini")
    return Illustrations(figures={"curve": curve}, values={"peak": f"{gini.max():.1f}"})
