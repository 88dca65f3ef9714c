"""Anomalies: readings far from the median, and points far from their neighbours."""

from typing import Annotated

import numpy as np
from matplotlib.axes import Axes
from pydantic import Field

from exercises.generators.support.settings import MARKER_LABELS
from grader import plots
from grader.generating import Mistake, fixed, generator, markdown_table, number, paragraphs, pick, require
from grader.questions import Choices, Click, Option, Parts, Region, RegionResponse, Table

# What is measured, its unit, and the range of a patient's usual level.
_READINGS = (
    ("systolic blood pressure", "mmHg", 125, 150),
    ("pulse", "beats per minute", 75, 95),
    ("blood glucose", "mg/dL", 110, 150),
)


@generator
def outliers(rng: np.random.Generator, *, limit: Annotated[int, Field(ge=2, le=5)] = 3) -> Parts:
    """Flag the readings that lie many median absolute deviations from the median."""
    name, unit, low, high = pick(rng, _READINGS)
    strays = rng.integers([-32, 10, 25], [-8, 30, 60])
    readings = rng.permutation(rng.integers(low, high) + np.append(rng.integers(-6, 7, 6), strays))
    middle = int(np.median(readings))
    distances = np.abs(readings - middle)
    mad = int(np.median(distances))
    flagged = distances > limit * mad
    require(mad >= 2 and flagged.any() and limit * mad not in distances)
    days = [f"Day {day}" for day in range(1, len(readings) + 1)]
    return Parts(
        prompt=paragraphs(
            f"A patient records their {name}, in {unit}, on {len(days)} days.",
            markdown_table(["Day", "Reading"], enumerate(readings, 1)),
        ),
        parts=[
            number(
                middle,
                [Mistake("mean for median", readings.mean(), "That is the mean, which outliers drag about.")],
                decimals=0,
                unit=unit,
                prompt="What is the **median**?",
                solution=f"In order the readings are {_in_order(readings)}. The middle one is **{middle}**.",
            ),
            number(
                mad,
                [
                    Mistake(
                        "mean for median",
                        distances.mean(),
                        "You took the mean of the distances. Take their median.",
                    )
                ],
                decimals=0,
                unit=unit,
                prompt="What is the **MAD**, the median of the readings' distances from their median?",
                solution=f"In order the distances are {_in_order(distances)}. The middle one is **{mad}**.",
            ),
            Choices(
                prompt=f"Which days' readings lie **more than {limit} MADs** from the median?",
                options=[Option(text=day, correct=bool(far)) for day, far in zip(days, flagged, strict=True)],
                shuffle=False,
                solution=rf"Flag whatever is more than ${limit} \times {mad} = {limit * mad}$ from {middle}, "
                f"so below {middle - limit * mad} or above {middle + limit * mad}: "
                f"{_in_order(readings[flagged])}.",
            ),
        ],
    )


@generator
def isolated_point(rng: np.random.Generator) -> Click:
    """Click the point that is far from its neighbours, though ordinary on each axis alone."""
    along = np.linspace(0.8, 9.2, 16)
    band = np.column_stack([along, along]) + rng.uniform(-0.6, 0.6, (len(along), 2))
    points = np.vstack([rng.uniform(1.5, 8.5, 2), band]).round(1)
    if rng.random() < 0.5:
        points[:, 1] = (10 - points[:, 1]).round(1)
    # Each point's distance to itself sorts first.
    nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
    require(nearest[0] > 1.6 * nearest[1:].max() and nearest[0] > 1.6 and nearest.min() > 0.25)
    from_middle = np.linalg.norm(points - points.mean(axis=0), axis=1)
    require(from_middle[0] < min(from_middle[1], from_middle[-1]))

    def around(point: np.ndarray) -> Region:
        x, y = point
        return Region(x=(max(x - 0.5, 0), min(x + 0.5, 10)), y=(max(y - 0.5, 0), min(y + 0.5, 10)))

    def draw(ax: Axes) -> None:
        ax.grid()
        ax.plot(*points.T, "o", color=plots.COLOURS[1])

    return plots.click(
        draw,
        alt=f"Scatter plot of {len(points)} patients.",
        x_label=MARKER_LABELS[0],
        y_label=MARKER_LABELS[1],
        axes=Region(x=(0, 10), y=(0, 10)),
        table=Table(
            header=list(MARKER_LABELS), rows=[[f"{x:g}", f"{y:g}"] for x, y in sorted(points.tolist())]
        ),
        prompt="Each patient's anomaly score is the Euclidean distance to their **nearest neighbour**. "
        "Click the patient with the highest score.",
        targets=[around(points[0])],
        responses=[
            RegionResponse(
                region=around(end),
                mistake="extreme for isolated",
                feedback="This patient is far from the average, but has a neighbour close by.",
            )
            for end in points[[1, -1]]
        ],
        solution=f"The patient at **({points[0, 0]:g}, {points[0, 1]:g})** is {fixed(nearest[0], 1)} from "
        f"the nearest other, and no one else's score is above {fixed(nearest[1:].max(), 1)}. Each of the two "
        "values is ordinary: only the combination is odd.",
    )


def _in_order(values: np.ndarray) -> str:
    return ", ".join(map(str, np.sort(values)))
