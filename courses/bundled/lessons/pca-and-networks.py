import numpy as np
from matplotlib.patches import Circle
from sklearn.datasets import load_digits

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

UNITS = {
    "3": (45, 165),
    "1": (45, 55),
    "Hidden 1\n+1": (180, 165),
    "Hidden 2\n−1": (180, 55),
    "Output\n−2": (315, 110),
}
# From a unit, to a unit, and the weight.
LINKS = [(0, 2, "1"), (1, 2, "−2"), (0, 3, "−1"), (1, 3, "1"), (2, 4, "1.5"), (3, 4, "2")]


def picture(pixels):
    def draw(ax):
        ax.pcolormesh(pixels.reshape(8, 8)[::-1], cmap="gray_r", vmin=0, vmax=16, ec="face", lw=0.4)

    return draw


def network():
    def draw(canvas):
        ax = canvas.add_axes((0, 0, 1, 1), xlim=(0, 360), ylim=(0, 220))
        ax.set_axis_off()
        places = np.array(list(UNITS.values()))
        for start, end, weight in LINKS:
            ax.plot(*places[[start, end]].T, color=plots.MUTED, zorder=0)
            at = places[start] + (0.3 if start < 2 else 0.5) * (places[end] - places[start])
            ax.text(*at, weight, ha="center", va="center", bbox={"fc": "white", "ec": "none", "pad": 2})
        for text, (x, y) in UNITS.items():
            first, *rest = text.splitlines()
            ax.add_patch(
                Circle((x, y), 34 if rest else 18, fc="#e3eff7" if rest else "white", ec=plots.MUTED)
            )
            for row, line in enumerate([first, *rest]):
                ax.text(x, y + 7 * len(rest) - 15 * row, line, ha="center", va="center", size=11)

    return plots.Figure(
        svg=plots.render(draw, (360, 220)),
        alt="Features of 3 and 1 feed two hidden units. The first has weights 1 and −2 and an intercept of "
        "1. The second has weights −1 and 1 and an intercept of −1. The output has weights 1.5 and 2 and an "
        "intercept of −2.",
    )


def generate(rng):
    X = load_digits().data
    mean = X.mean(axis=0)
    variances, directions = (each[..., ::-1] for each in np.linalg.eigh(np.cov(X.T)))
    running = variances.cumsum() / variances.sum()
    digit = X[12]
    draws = {"All 64 pixels": picture(digit)} | {
        f"From {n} components": picture(mean + directions[:, :n] @ directions[:, :n].T @ (digit - mean))
        for n in (2, 10, 30)
    }
    rebuilt = plots.panels(
        draws,
        axes=Region(x=(0, 8), y=(0, 8)),
        alt="A handwritten 2. From 2 components it is a blur, from 10 its shape appears, and from 30 it is "
        "almost the same as the original.",
    )
    return Illustrations(
        figures={"rebuilt": rebuilt, "network": network()},
        values={
            "pictures": f"{len(X):,}",
            "share_2": f"{running[1]:.0%}",
            "share_10": f"{running[9]:.0%}",
            "for_90": str((running < 0.9).sum() + 1),
        },
    )
