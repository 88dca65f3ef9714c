import numpy as np

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

NAMES = ("malignant", "benign")
AXES = Region(x=(0, 10), y=(0, 10))
LEAVES = [(14, 0), (26, 2), (1, 7), (0, 19), (6, 20)]


def boundary_figure():
    # The text counts these very points, so every site draws the same ones.
    rng = np.random.default_rng(4)
    spots = (np.mgrid[1:10, 1:10].reshape(2, -1).T + rng.uniform(-0.2, 0.2, (81, 2))).round(1)
    depth = spots.sum(axis=1) - 10
    tp, fn, fp, tn = (
        rng.permutation(spots[(low < depth) & (depth < high)])[:count]
        for low, high, count in [(2.5, 8, 10), (-2.5, -0.7, 3), (0.7, 2.5, 2), (-8, -2.5, 12)]
    )
    points, classes = np.vstack([tp, fn, fp, tn]), np.repeat([0, 1], [13, 14])

    def draw(ax):
        plots.regions(ax, plots.class_map(lambda at: at.sum(axis=1) < 10, AXES), AXES, label="flagged")
        plots.scatter(ax, points, classes, NAMES, size=8)

    return plots.plot(
        draw,
        alt="27 patients and a diagonal boundary. The shaded side holds 10 triangles and 2 circles. "
        "The other side holds 3 triangles and 12 circles.",
        x_label="Marker A",
        y_label="Marker B",
        axes=AXES,
        table=plots.point_table(points, classes, NAMES, ["Marker A", "Marker B"]),
    )


def tree_figure():
    def split(test, yes, no):
        return plots.Node(f"{test}?", {"yes": yes, "no": no})

    a, b, c, d, e = (plots.Node(f"[{ill}, {well}]") for ill, well in LEAVES)
    root = split("Size > 30", a, split("Marker A > 5", split("Age > 45", b, c), split("Marker B ≤ 3", d, e)))
    return plots.tree(root, alt="A tree with five leaves, each showing its malignant and benign counts.")


def percentages(prefix, tp, fn, fp, tn):
    rates = {
        "accuracy": (tp + tn) / (tp + fn + fp + tn),
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "alarms": fp / (fp + tn),
        "precision": tp / (tp + fp),
        "f1": 2 * tp / (2 * tp + fp + fn),
    }
    return {f"{prefix}_{name}": f"{rate:.0%}" for name, rate in rates.items()}


def generate(rng):
    tp, fp = np.sum([leaf for leaf in LEAVES if leaf[0] > leaf[1]], axis=0)
    fn, tn = np.sum([leaf for leaf in LEAVES if leaf[0] < leaf[1]], axis=0)
    return Illustrations(
        figures={"boundary": boundary_figure(), "leaves": tree_figure()},
        values=percentages("plot", 10, 3, 2, 12)
        | percentages("tree", tp, fn, fp, tn)
        | percentages("rare", 9, 1, 999, 8991)
        | {"tp": str(tp), "fn": str(fn), "fp": str(fp), "tn": str(tn)},
    )
