from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from grader import plots
from grader.generating import fixed
from grader.illustrations import Illustrations
from grader.questions import Region, Table

NAMES = ["ill", "well"]
AXES = Region(x=(-0.25, 10.25), y=(0, 10))
ILL = [(6.5, 6.5), (4.5, 9), (8, 8), (9, 5.5), (6.5, 8.5), (9, 7.2)]
WELL = [(3.5, 3.5), (1, 5.2), (2, 2), (5.5, 1), (3.5, 1.5), (1, 3.2)]


def curve():
    z = np.linspace(-6, 6, 61)

    def draw(ax):
        ax.axvspan(-np.log(4), np.log(4), color=plots.FAINT, label="band of doubt")
        ax.plot(z, expit(z), lw=2)
        ax.grid(axis="y")

    return plots.plot(
        draw,
        alt="An S-shaped curve from 0 to 1, which passes 0.5 at a score of 0. Its steep middle is shaded.",
        x_label="Score, z",
        y_label="Probability",
        axes=Region(x=(-6, 6), y=(0, 1)),
        table=Table(header=["Score", "Probability"], rows=[[str(n), fixed(expit(n))] for n in range(-4, 5)]),
    )


def street(points, classes, penalty, ax):
    model = SVC(kernel="linear", C=penalty).fit(points, classes)
    (across, up), intercept = model.coef_[0], model.intercept_[0]
    x = np.array([-1, 11])
    middle, *edges = ((level - intercept - across * x) / up for level in (0, -1, 1))
    ax.fill_between(x, *edges, color=plots.FAINT)
    ax.plot(x, middle, color=plots.INK)
    plots.scatter(ax, points, classes, NAMES, size=6)
    return model


def margin():
    points, classes = np.array(ILL + WELL), [0] * 6 + [1] * 6

    def draw(ax):
        model = street(points, classes, 1000, ax)
        ax.plot(*model.support_vectors_.T, "o", ms=17, mfc="none", color=plots.INK)
        ax.plot([3.7, 6.3], [10, 0], "--", color=plots.MUTED)

    return plots.plot(
        draw,
        alt="Two classes with a wide, empty diagonal street between them, touched by one point of each. "
        "A dashed line also separates them, but passes close to some points.",
        x_label="Marker A",
        y_label="Marker B",
        axes=Region(x=(-0.6, 10.6), y=(0, 10)),
        table=plots.point_table(points, classes, NAMES, ["Marker A", "Marker B"]),
    )


def choices(rng):
    stray = np.array([*ILL, *WELL, (7, 4.9)]), [0] * 6 + [1] * 7
    angle = np.linspace(0, 2 * np.pi, 18, endpoint=False)
    outer = np.column_stack([np.cos(angle), np.sin(angle)]) * rng.uniform(3.3, 4.4, (18, 1))
    inner = np.column_stack([np.cos(angle), np.sin(angle)])[::2] * rng.uniform(0.5, 1.7, (9, 1))
    points, classes = np.vstack([outer, inner]) + 5, [0] * 18 + [1] * 9

    def ring(kernel, ax):
        model = SVC(kernel=kernel, class_weight="balanced").fit(points, classes)
        plots.regions(ax, plots.class_map(model.predict, AXES, detail=2), AXES)
        plots.scatter(ax, points, classes, NAMES, size=6)

    return plots.panels(
        {
            "High C": partial(street, *stray, 1000),
            "Low C": partial(street, *stray, 0.05),
            "Linear kernel": partial(ring, "linear"),
            "RBF kernel": partial(ring, "rbf"),
        },
        axes=AXES,
        alt="With a high C, one stray point forces a narrow street. With a low C the street stays wide. "
        "A straight line cannot separate a ring from its centre, and an RBF kernel draws a loop that does.",
    )


def generate(rng):
    values = {"first": fixed(expit(1)), "second": fixed(expit(-2)), "edge": fixed(np.log(4), 2)}
    return Illustrations(
        figures={"curve": curve(), "margin": margin(), "choices": choices(rng)}, values=values
    )
