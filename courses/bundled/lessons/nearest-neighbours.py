import numpy as np
from matplotlib.patches import Circle
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

NAMES = ["malignant", "benign"]
LABELS = ["Size score", "Irregularity score"]
TUMOURS = {"A": (4, 4), "B": (5, 7), "C": (7, 6), "D": (2, 5), "E": (8, 8), "F": (2, 2)}
CLASSES = [1, 0, 0, 1, 0, 1]
NEW = np.array([5, 5])


def vote():
    points = list(TUMOURS.values())

    def draw(ax):
        ax.grid()
        ax.set(xticks=range(11), yticks=range(11))
        plots.scatter(ax, points, CLASSES, NAMES, size=9)
        ax.plot(*NEW, "*", color=plots.INK, ms=14, label="new")
        ax.add_patch(Circle(NEW, 2.62, fill=False, color=plots.INK, ls="--"))
        for name, (x, y) in TUMOURS.items():
            ax.text(x - 0.7, y - 0.15, name)

    return plots.plot(
        draw,
        alt="Six tumours and a new one at (5, 5). A ring around it holds one benign and two malignant.",
        x_label=LABELS[0],
        y_label=LABELS[1],
        axes=Region(x=(-0.6, 10.6), y=(0, 10)),
        table=plots.point_table(points, CLASSES, NAMES, LABELS),
    )


def choosing_k():
    X, y = load_breast_cancer(return_X_y=True)
    X_fit, X_check, y_fit, y_check = train_test_split(X, y, test_size=0.4, random_state=0)
    scaler = StandardScaler().fit(X_fit)
    search = NearestNeighbors(n_neighbors=len(X_fit)).fit(scaler.transform(X_fit))
    ks = np.array([1, 3, 5, 9, 15, 25, 51, 101, 201, 341])

    def accuracy(rows, truth):
        ranked = y_fit[search.kneighbors(scaler.transform(rows), return_distance=False)]
        return ((ranked.cumsum(axis=1)[:, ks - 1] > ks / 2) == truth[:, None]).mean(axis=0) * 100

    fitted, checked = accuracy(X_fit, y_fit), accuracy(X_check, y_check)

    def draw(ax):
        ax.plot(np.log(ks), fitted, "^--", label="training")
        ax.plot(np.log(ks), checked, "o-", label="validation")
        ax.set_xticks(np.log([1, 3, 9, 25, 101, 341]), ["1", "3", "9", "25", "101", "341"])

    rows = [[str(k), f"{a:.1f}", f"{b:.1f}"] for k, a, b in zip(ks, fitted, checked, strict=True)]
    figure = plots.plot(
        draw,
        alt="Training accuracy starts at 100%. Validation accuracy rises a little, then both fall steeply.",
        x_label="k (stretched at the low end)",
        y_label="Accuracy (%)",
        table=Table(header=["k", "Training (%)", "Validation (%)"], rows=rows),
    )
    return figure, {
        "one": f"{checked[0]:.1f}%",
        "best": f"{checked.max():.1f}%",
        "best_k": str(ks[checked.argmax()]),
        "everyone": f"{checked[-1]:.1f}%",
        "fit_rows": str(len(X_fit)),
    }


def generate(rng):
    curve, values = choosing_k()
    for name, point in TUMOURS.items():
        values[f"to_{name}"] = f"{np.hypot(*(point - NEW)):.2f}"
    return Illustrations(figures={"vote": vote(), "choosing-k": curve}, values=values)
