"""Clustering: one step of k-means."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from pydantic import Field

from exercises.generators.support.settings import MARKER_LABELS
from grader import plots
from grader.generating import fixed, generator, markdown_table, paragraphs, require, sample
from grader.questions import Choices, Feedback, Figure, Grid, GridResponse, Option, Parts, Region

_SPOTS = [(x, y) for x in range(1, 10) for y in range(1, 10)]


@generator
def k_means_step(rng: np.random.Generator, *, patients: Annotated[int, Field(ge=5, le=9)] = 6) -> Parts:
    """Assign points to the nearer of two centres, then move the centres."""
    spots = np.array(sample(rng, _SPOTS, patients + 2))
    centres, points = spots[:2], spots[2:]
    squares = ((points[:, None] - centres) ** 2).sum(axis=2)
    first = squares[:, 0] < squares[:, 1]
    require(np.abs(np.diff(squares)).min() >= 4 and 2 <= first.sum() <= patients - 2)
    require(np.hypot(*(centres[0] - centres[1])) >= 4)
    names = [f"P{index}" for index in range(1, patients + 1)]
    hint = "Compare each patient's squared distances to the two centres. There is no need for roots."
    working = [
        (name, *pair, 1 if joins else 2) for name, pair, joins in zip(names, squares, first, strict=True)
    ]
    return Parts(
        prompt=paragraphs(
            f"k-means is grouping {patients} patients into two clusters by Euclidean distance. Centre 1 is "
            f"at {tuple(centres[0].tolist())} and centre 2 at {tuple(centres[1].tolist())}. "
            "Carry out one step.",
            markdown_table(["Patient", *MARKER_LABELS], zip(names, *points.T, strict=True)),
        ),
        figures=[_plot(names, points, centres)],
        parts=[
            Choices(
                prompt="Which patients are assigned to **centre 1**?",
                options=[
                    Option(text=name, correct=bool(joins)) for name, joins in zip(names, first, strict=True)
                ],
                shuffle=False,
                feedback=Feedback(partly=hint, wrong=hint),
                solution=paragraphs(
                    "Each patient joins the centre with the smaller squared distance.",
                    markdown_table(["Patient", "To 1", "To 2", "Joins"], working),
                ),
            ),
            _moved(points, centres, first),
        ],
    )


def _moved(points: np.ndarray, centres: np.ndarray, first: np.ndarray) -> Grid:
    def means(members: np.ndarray) -> list[list[float]]:
        return [points[side].mean(axis=0).tolist() for side in (members, ~members)]

    clusters = [points[first], points[~first]]
    responses = [
        GridResponse(
            cells=[np.vstack(pair).mean(axis=0).tolist() for pair in zip(clusters, centres, strict=True)],
            mistake="old centre in the mean",
            feedback="A centre is not a patient. Average only the patients assigned to it.",
        ),
        # The first part has already charged for the slip.
        *(
            GridResponse(
                cells=means(first ^ slip),
                credit=0.75,
                mistake="one patient in the wrong cluster",
                feedback="Your means are worked rightly, but with one patient in the wrong cluster.",
            )
            for slip in np.eye(len(points), dtype=bool)
        ),
    ]
    answers = np.array([means(first), *(response.cells for response in responses)])
    apart = np.abs(answers[:, None] - answers).max(axis=(2, 3))
    require((apart < 0.05).sum() == len(answers))
    return Grid(
        prompt="Where do the centres move to?",
        rows=["Centre 1", "Centre 2"],
        columns=list(MARKER_LABELS),
        cells=means(first),
        decimals=2,
        responses=responses,
        solution="\n".join(
            f"- Centre {index}, {label}: $({' + '.join(map(str, values))}) / {len(values)} = "
            f"{fixed(values.mean(), 2)}$"
            for index, cluster in enumerate(clusters, 1)
            for label, values in zip(MARKER_LABELS, cluster.T, strict=True)
        ),
    )


def _plot(names: list[str], points: np.ndarray, centres: np.ndarray) -> Figure:
    def draw(ax: Axes) -> None:
        ax.grid()
        ax.plot(*points.T, "o", color=plots.COLOURS[1], label="patient")
        ax.plot(*centres.T, "X", color=plots.COLOURS[0], ms=11, label="centre")
        for name, (x, y) in zip([*names, "1", "2"], [*points, *centres], strict=True):
            ax.text(x + 0.2, y + 0.2, name, size=11)

    return plots.plot(
        draw,
        alt="The patients and the two centres, at the positions given in the question.",
        x_label=MARKER_LABELS[0],
        y_label=MARKER_LABELS[1],
        axes=Region(x=(0, 10), y=(0, 10)),
    )
