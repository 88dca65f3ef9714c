import numpy as np
from sklearn.datasets import load_breast_cancer

from grader import plots
from grader.illustrations import Illustrations


def generate(_rng):
    data = load_breast_cancer()
    names = data.target_names.tolist()
    columns = dict(zip(data.feature_names, data.data.T, strict=True))
    area, radius, texture = (columns[f"mean {name}"] for name in ("area", "radius", "texture"))
    malignant = data.target == names.index("malignant")
    first, median, third = np.percentile(area, [25, 50, 75])
    fence = third + 1.5 * (third - first)

    def histogram(ax):
        ax.hist(area, range(100, 2601, 125), color=plots.COLOURS[1], alpha=0.6, ec="white")
        ax.axvline(median, color=plots.INK, label="median")
        ax.axvline(area.mean(), color=plots.INK, ls="dashed", label="mean")

    def boxes(ax):
        groups = [radius[malignant], radius[~malignant]]
        ax.boxplot(groups, tick_labels=["malignant", "benign"], widths=0.5, medianprops={"lw": 2})

    def scatter(ax):
        plots.scatter(ax, np.column_stack([radius, texture])[::2], data.target[::2], names, size=4.5)

    return Illustrations(
        figures={
            "histogram": plots.plot(
                histogram,
                alt="A histogram that peaks near 500, with a long tail out to 2,500. The mean is "
                "right of the median.",
                x_label="Mean area",
                y_label="Samples",
            ),
            "boxes": plots.plot(
                boxes,
                alt="Two box plots. The malignant box lies wholly above the benign one, but their "
                "whiskers overlap.",
                y_label="Mean radius",
            ),
            "scatter": plots.plot(
                scatter,
                alt="Benign samples lie to the lower left and malignant ones to the right, with some "
                "mixing between.",
                x_label="Mean radius",
                y_label="Mean texture",
            ),
        },
        values={
            "rows": str(len(area)),
            "malignant": str(malignant.sum()),
            "benign": str((~malignant).sum()),
            "mean_area": f"{area.mean():.0f}",
            "median_area": f"{median:.0f}",
            "malignant_radius": f"{np.median(radius[malignant]):.1f}",
            "benign_radius": f"{np.median(radius[~malignant]):.1f}",
            "fence": f"{fence:,.0f}",
            "outliers": str((area > fence).sum()),
            "malignant_outliers": str((area[malignant] > fence).sum()),
        },
    )
