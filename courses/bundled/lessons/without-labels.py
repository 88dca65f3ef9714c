import numpy as np
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region, Table

AXES = Region(x=(0, 10), y=(0, 10))
PULSE = np.array([68, 70, 71, 72, 74, 75, 190])


def clustered(points, centres):
    def draw(ax):
        plots.scatter(ax, points, pairwise_distances_argmin(points, centres), ["", "", ""], size=4)
        ax.plot(*centres.T, "X", color=plots.INK, mec="white", ms=12)

    return draw


def steps(points):
    start = np.array([[8.0, 8.0], [2.0, 1.0], [1.0, 4.0]])
    draws = {"The start": clustered(points, start)}
    for title, limit in [("After one step", 1), ("After two steps", 2), ("The end", 100)]:
        centres = KMeans(3, init=start, max_iter=limit).fit(points).cluster_centers_
        draws[title] = clustered(points, centres)
    alt = "Three centres start in poor places, and move step by step to the middles of three groups."
    return plots.panels(draws, axes=AXES, alt=alt)


def elbow(points):
    sizes = range(1, 7)
    inertias = [KMeans(k, n_init=3, random_state=0).fit(points).inertia_ for k in sizes]
    return plots.plot(
        lambda ax: ax.plot(sizes, inertias, "o-", color=plots.COLOURS[1]),
        alt="Inertia falls steeply from one cluster to three, and slowly after that.",
        x_label="Number of clusters, k",
        y_label="Inertia",
        table=Table(
            header=["k", "Inertia"], rows=[[str(k), f"{v:.0f}"] for k, v in zip(sizes, inertias, strict=True)]
        ),
    )


def no_groups(rng):
    points = rng.uniform(0.5, 9.5, (120, 2))
    centres = KMeans(3, random_state=0).fit(points).cluster_centers_
    return plots.panels(
        {
            "The patients": lambda ax: ax.plot(*points.T, ".", color=plots.MUTED),
            "k-means, k = 3": clustered(points, centres),
        },
        axes=AXES,
        alt="An even spread of points, and the same points cut into three touching clusters.",
    )


def generate(rng):
    points = np.vstack([rng.normal(middle, 0.8, (18, 2)) for middle in [(2.5, 2.5), (4, 7.5), (7.7, 4)]])
    return Illustrations(
        figures={"steps": steps(points), "elbow": elbow(points), "no_groups": no_groups(rng)},
        values={
            "pulse_mean": f"{PULSE.mean():.1f}",
            "pulse_spread": f"{PULSE.std():.1f}",
            "pulse_z": f"{(PULSE[-1] - PULSE.mean()) / PULSE.std():.1f}",
            "false_alarms": f"{2 * norm.sf(3 * norm.ppf(0.75)):.0%}",
        },
    )
