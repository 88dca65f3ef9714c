import numpy as np
from scipy.stats import entropy

from grader import plots
from grader.generating import fixed
from grader.illustrations import Illustrations
from grader.plots import Node
from grader.questions import Region, Table

MEASURES = {
    "gini": lambda counts: 1 - ((np.array(counts) / sum(counts)) ** 2).sum(),
    "entropy": lambda counts: entropy(counts, base=2),
    "error": lambda counts: 1 - max(counts) / sum(counts),
}
NAMES, LABELS = ["malignant", "benign"], ["Radius", "Texture"]


def weighted(measure, children):
    return np.average([MEASURES[measure](child) for child in children], weights=np.sum(children, axis=1))


def tree():
    middling = Node("Radius\n≤ 13?", {"yes": Node("benign"), "no": Node("malignant")})
    small = Node("Texture\n≤ 20?", {"yes": Node("benign"), "no": middling})
    root = Node("Radius\n≤ 17?", {"yes": small, "no": Node("malignant")})
    return plots.tree(root, alt="A tree with three tests and four leaves.")


def rectangles(rng):
    points = np.round(np.mgrid[9:22:2, 12.5:30:3].reshape(2, -1).T * (0.96, 1), 1)
    points = np.round(points + rng.uniform(-0.25, 0.25, points.shape) * (1, 3) + (1.4, 0), 1)
    radius, texture = points.T
    classes = np.where((radius > 17) | ((radius > 13) & (texture > 20)), 0, 1)

    def draw(ax):
        ax.fill([17, 23, 23, 13, 13, 17], [10, 10, 30, 30, 20, 20], alpha=0.18, lw=0)
        for x, y in [([17, 17], [10, 30]), ([9, 17], [20, 20]), ([13, 13], [20, 30])]:
            ax.plot(x, y, color=plots.INK)
        ax.set_xticks([9, 13, 17, 21])
        plots.scatter(ax, points, classes, NAMES)

    return plots.plot(
        draw,
        alt="Cuts at radius 17, texture 20 and radius 13 make four rectangles, one for each leaf.",
        x_label=LABELS[0],
        y_label=LABELS[1],
        axes=Region(x=(9, 23), y=(10, 30)),
        table=plots.point_table(points, classes, NAMES, LABELS),
    )


def arches():
    shares = np.linspace(0, 1, 41)
    heights = {name: [measure([p, 1 - p]) for p in shares] for name, measure in MEASURES.items()}

    def draw(ax):
        for name, label, style in [
            ("entropy", "entropy", "-"),
            ("gini", "Gini", "--"),
            ("error", "error", ":"),
        ]:
            ax.plot(shares, heights[name], style, lw=2, label=label)

    rows = [[fixed(value) for value in row] for row in zip(shares, *heights.values(), strict=True)]
    return plots.plot(
        draw,
        alt="All three measures are 0 at both ends and peak at a half: entropy at 1, the others at 0.5.",
        x_label="Share of the node that is malignant",
        y_label="Impurity",
        table=Table(header=["Share", "Gini", "Entropy", "Error"], rows=rows[::5]),
    )


def generate(rng):
    values = {
        f"{name}_{a}_{b}": fixed(measure([a, b]))
        for name, measure in MEASURES.items()
        for a, b in [(0, 6), (1, 5), (2, 4), (3, 3), (47, 48), (33, 48)]
    }
    split = [(14, 0), (33, 48)]
    values |= {
        "split_gini": fixed(weighted("gini", split)),
        "split_entropy": fixed(weighted("entropy", split)),
        "gain": fixed(MEASURES["entropy"]((47, 48)) - weighted("entropy", split)),
        "lone_gini": fixed(weighted("gini", [(1, 0), (46, 48)])),
    }
    figures = {"tree": tree(), "rectangles": rectangles(rng), "arches": arches()}
    return Illustrations(figures=figures, values=values)
