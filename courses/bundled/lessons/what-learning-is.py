import numpy as np

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

SIZES = [2, 4, 8, 16, 32, 64, 128]


def clinic(rng, shape):
    ill = rng.random(shape) < 0.5
    return rng.normal(np.where(ill, 132, 160), 18), ill


def accuracy_after(rng, patients, tries=300):
    """The average accuracy, on new patients, of the cut-off that is best on so many."""
    cuts = np.arange(100, 190, 5)

    def accuracies(pulse, ill):
        return ((pulse[..., None] < cuts) == ill[..., None]).mean(axis=-2)

    chosen = accuracies(*clinic(rng, (tries, patients))).argmax(axis=1)
    return accuracies(*clinic(rng, 20_000))[chosen].mean()


def experience(scores):
    def draw(ax):
        ax.plot(range(len(SIZES)), 100 * scores, "o-", color=plots.COLOURS[1])
        ax.set_xticks(range(len(SIZES)), SIZES)
        ax.set_ylim(50, 85)
        ax.grid(axis="y")

    return plots.plot(
        draw,
        alt="Accuracy rises quickly with the first few patients, and then levels off.",
        x_label="Patients learned from",
        y_label="Accuracy on new patients (%)",
        table=Table(
            header=["Patients", "Accuracy"],
            rows=[[str(size), f"{score:.0%}"] for size, score in zip(SIZES, scores, strict=True)],
        ),
    )


def tasks(rng):
    def blob(x, y, count=12, spread=0.7):
        return rng.normal((x, y), spread, (count, 2)).clip(0.5, 9.5)

    def dots(ax, points):
        ax.plot(*points.T, ".", color=plots.MUTED)

    def ring(ax, x, y, size):
        ax.plot(x, y, "o", ms=size, mfc="none", color=plots.COLOURS[0])

    def classification(ax):
        points = np.vstack([blob(3, 6.8, spread=1.1), blob(7, 3.2, spread=1.1)])
        plots.scatter(ax, points, np.repeat([0, 1], 12), ["ill", "well"], size=5)
        ax.plot([0, 10], [0, 10], color=plots.INK)

    def regression(ax):
        x = np.linspace(1, 9, 20)
        dots(ax, np.column_stack([x, 1.5 + 0.7 * x + rng.normal(0, 0.7, 20)]))
        ax.plot([0, 10], [1.5, 8.5], color=plots.INK)

    def clustering(ax):
        for x, y in (2.5, 3), (7.5, 3), (5, 7.5):
            dots(ax, blob(x, y, spread=0.6))
            ring(ax, x, y, 62)

    def anomaly(ax):
        dots(ax, np.vstack([blob(4, 4, 35, 1), [8.5, 8.5]]))
        ring(ax, 8.5, 8.5, 18)

    return plots.panels(
        {
            "Classification:\nwhich side?": classification,
            "Regression:\nhow much?": regression,
            "Clustering:\nwhich groups?": clustering,
            "Anomaly detection:\nwhich is odd?": anomaly,
        },
        axes=Region(x=(0, 10), y=(0, 10)),
        alt="Four small plots: a line between triangles and circles, a line along a rising band of dots, "
        "rings around three clumps of dots, and a ring around one dot far from the rest.",
    )


def framings(rng):
    edges = [0, 25, 50, 70, 100]

    def draw(ax):
        counts, *_ = ax.hist(
            100 * rng.beta(1.4, 1.9, 600),
            range(0, 101, 5),
            histtype="stepfilled",
            color=plots.COLOURS[1],
            alpha=0.6,
        )
        top = 1.35 * counts.max()
        ax.vlines(edges[1:-1], 0, [0.88 * top, top, 0.88 * top], plots.INK, "dashed")
        for middle, grade in zip(
            [12.5, 37.5, 60, 85], ["minimal", "mild", "moderate", "severe"], strict=True
        ):
            ax.text(middle, 0.8 * top, grade, ha="center", size=10)
        for middle, answer in (25, "no"), (75, "yes"):
            ax.text(middle, 0.94 * top, answer, ha="center", weight="bold")
        ax.set(xticks=edges, xlim=(0, 100), ylim=(0, top))

    return plots.plot(
        draw,
        alt="Patients by percent blocked, cut at 25, 50 and 70 into minimal, mild, moderate and severe. "
        "Below 50 is no, and the rest is yes.",
        x_label="Percent blocked",
        y_label="Patients",
    )


def generate(_rng):
    # The text describes these very plots, so they are the same on every site.
    rng = np.random.default_rng(1)
    scores = np.array([accuracy_after(rng, size) for size in SIZES])
    return Illustrations(
        figures={"experience": experience(scores), "tasks": tasks(rng), "framings": framings(rng)},
        values={"few": f"{scores[0]:.0%}", "many": f"{scores[-1]:.0%}", "most": str(SIZES[-1])},
    )
