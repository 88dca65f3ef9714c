import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

ILL = [0.9, 0.8, 0.6, 0.45, 0.3]
WELL = [0.7, 0.4, 0.2, 0.15, 0.1]
ACTUAL, SCORES = [1] * len(ILL) + [0] * len(WELL), ILL + WELL
AXES = {
    "x_label": "False-positive rate",
    "y_label": "Sensitivity",
    "axes": Region(x=(-0.05, 1.05), y=(-0.05, 1.05)),
}
CROSSING = {
    "Model A": ([0, 0.05, 0.1, 0.4, 1], [0, 0.55, 0.65, 0.8, 1]),
    "Model B": ([0, 0.1, 0.3, 0.4, 0.6, 1], [0, 0.3, 0.82, 0.95, 0.99, 1]),
}


def scores_figure():
    def draw(ax):
        ax.axvspan(0.5, 1, color=plots.COLOURS[0], alpha=0.15, lw=0, label="flagged")
        ax.axvline(0.5, color=plots.INK)
        plots.scatter(ax, np.column_stack([SCORES, ACTUAL]), 1 - np.array(ACTUAL), ["septic", "stable"], 10)
        ax.set_yticks([])
        for x, y, cell in [(0.25, 1.3, "FN"), (0.75, 1.3, "TP"), (0.25, -0.4, "TN"), (0.75, -0.4, "FP")]:
            ax.text(x, y, cell, ha="center")

    return plots.plot(
        draw,
        alt="Ten patients along a line of scores, cut at 0.5. Three septic patients and one stable patient "
        "lie above the cut, and two septic and four stable patients below it.",
        x_label="Score",
        axes=Region(x=(0, 1), y=(-0.8, 1.8)),
    )


def curve_figure():
    alarms, found, thresholds = roc_curve(ACTUAL, SCORES, drop_intermediate=False)

    def draw(ax):
        ax.fill_between(alarms, found, alpha=0.12, lw=0)
        ax.plot(alarms, found, "o-", label="the model")
        ax.plot([0, 1], [0, 1], ":", color=plots.MUTED, label="guessing")
        for x, y, threshold in list(zip(alarms, found, thresholds, strict=True))[1:]:
            ax.text(x + 0.02, y - 0.06, f"{threshold:g}", size=10)

    rows = [[f"{value:g}" for value in row] for row in zip(thresholds, alarms, found, strict=True)]
    return plots.plot(
        draw,
        alt="A staircase from the bottom left to the top right, well above the diagonal.",
        table=Table(header=["Threshold", AXES["x_label"], AXES["y_label"]], rows=rows[1:]),
        **AXES,
    )


def crossing_figure():
    def draw(ax):
        ax.grid()
        for (name, curve), style in zip(CROSSING.items(), ("^-", "o--"), strict=True):
            ax.plot(*curve, style, label=name)

    return plots.plot(
        draw,
        alt="Two ROC curves that cross. Model A is higher at false-positive rates below about 0.27, "
        "and Model B from there on.",
        **AXES,
    )


def generate(rng):
    areas = {f"auc_{name[-1].lower()}": f"{np.trapezoid(y, x):.2f}" for name, (x, y) in CROSSING.items()}
    return Illustrations(
        figures={"scores": scores_figure(), "curve": curve_figure(), "crossing": crossing_figure()},
        values=areas | {"auc": f"{roc_auc_score(ACTUAL, SCORES):.2f}"},
    )
