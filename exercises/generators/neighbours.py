"""Nearest neighbours: distances, votes, averages and the scale of features."""

from string import ascii_uppercase
from typing import Annotated, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from pydantic import Field

from exercises.generators.support.settings import CONDITIONS, MARKER_LABELS
from grader import plots
from grader.generating import (
    Mistake,
    fixed,
    generator,
    markdown_table,
    number,
    paragraphs,
    pick,
    redraw,
    require,
    sample,
)
from grader.questions import Choice, Figure, Number, NumberResponse, Option, Parts, Region

_SYMPTOMS = ("Pain", "Fatigue", "Nausea", "Itching", "Dizziness")
# A unit is as long across as it is up, so distances can be judged by eye.
_AXES = Region(x=(-0.6, 10.6), y=(0, 10))
# The last neighbour to vote is this much nearer than the next.
_CLEAR = 0.5


@generator
def distances(rng: np.random.Generator, *, features: Annotated[int, Field(ge=2, le=5)] = 3) -> Parts:
    """The Euclidean and the Manhattan distance between two patients."""
    first, second = rng.integers(0, 11, (2, features))
    gaps = first - second
    require(gaps.all() and gaps.min() < 0 < gaps.max())
    squared, manhattan = int(gaps @ gaps), int(abs(gaps).sum())
    euclidean = squared**0.5
    differences = [f"{a} - {b}" for a, b in zip(first, second, strict=True)]
    return Parts(
        prompt=paragraphs(
            "Two patients rate their symptoms from 0 to 10. Use the ratings as they stand, without scaling.",
            markdown_table(["Patient", *sample(rng, _SYMPTOMS, features)], [["A", *first], ["B", *second]]),
        ),
        parts=[
            number(
                euclidean,
                [
                    Mistake(
                        "no square root",
                        squared,
                        f"You stopped at {squared:g}. That is the sum of the squares. One step is left.",
                    ),
                    Mistake("Manhattan for Euclidean", manhattan, "Square each difference before you add."),
                ],
                decimals=2,
                prompt="What is the **Euclidean** distance between them?",
                solution=rf"$\sqrt{{{' + '.join(f'({each})^2' for each in differences)}}}"
                rf" = \sqrt{{{squared}}} = {fixed(euclidean, 2)}$",
            ),
            number(
                manhattan,
                [
                    Mistake(
                        "differences cancelled",
                        abs(int(gaps.sum())),
                        "Drop each difference's sign before you add, or opposite differences cancel.",
                    ),
                    Mistake("Euclidean for Manhattan", euclidean, "This distance has no squares or roots."),
                ],
                decimals=0,
                prompt="What is the **Manhattan** distance between them?",
                solution=f"${' + '.join(f'|{each}|' for each in differences)} = {manhattan}$",
            ),
        ],
    )


@generator
def classify_point(rng: np.random.Generator, *, k: Literal[3, 5, 7] = 5) -> Parts:
    """Classify a new point on a scatter plot by its nearest neighbour, and by a vote of k."""
    names = pick(rng, CONDITIONS).classes
    new = rng.integers(4, 7, 2)
    spots = np.mgrid[1:10, 1:10].reshape(2, -1).T
    spots = spots[(spots != new).any(axis=1)]

    def place() -> tuple[np.ndarray, np.ndarray]:
        chosen = rng.choice(spots, 2 * k + 5, replace=False)
        away = np.hypot(*(chosen - new).T)
        require(np.diff(np.sort(away))[[0, k - 1]].min() >= _CLEAR)
        return chosen[away.argsort(kind="stable")], np.sort(away)

    points, away = redraw(place)
    # Drawn evenly, as counting random classes would favour the middle counts.
    votes = int(rng.integers(1, k))
    winner = int(votes < k / 2)
    # The class that loses the vote has the most points in all.
    others = rng.permutation([1 - winner] * (k + 2) + [winner] * 3)
    classes = np.concatenate([rng.permutation([0] * votes + [1] * (k - votes)), others])
    nearest = int(classes[0])
    slip = (
        ("nearest for vote", f"All {k} neighbours have one vote each, however near or far they are.")
        if nearest != winner
        else ("everyone voted", f"That class is commoner in the whole plot, but only {k} patients vote.")
    )

    def picture(alt: str, radius: float = 0) -> Figure:
        def draw(ax: Axes) -> None:
            ax.set(xticks=range(11), yticks=range(11))
            ax.grid()
            plots.scatter(ax, points, classes, names, size=9)
            ax.plot(*new, "*", color=plots.INK, ms=14, label="new")
            if radius:
                ax.add_patch(Circle(tuple(new), radius, fill=False, color=plots.INK, ls="--"))

        table = plots.point_table(points, classes, names, MARKER_LABELS)
        x, y = MARKER_LABELS
        return plots.plot(draw, alt=alt, x_label=x, y_label=y, axes=_AXES, table=table)

    def prediction(size: int, key: int, mistake: str, feedback: str, solution: str) -> Choice:
        options = [Option(text=name, mistake=mistake, feedback=feedback) for name in names]
        options[key] = Option(text=names[key], correct=True)
        prompt = f"What does k-NN predict with $k = {size}$?"
        return Choice(prompt=prompt, options=options, shuffle=False, solution=solution)

    ranked = [
        [f"({x}, {y})", fixed(distance, 2), names[label]]
        for (x, y), distance, label in zip(points[:k], away, classes, strict=False)
    ]
    return Parts(
        prompt=f"Triangles are {names[0]} and circles {names[1]}. The star at ({new[0]}, {new[1]}) is a new "
        "patient. Use Euclidean distance on the values as plotted, and give each neighbour one vote.",
        figures=[picture(f"Scatter plot of {len(points)} patients and one new patient.")],
        parts=[
            prediction(
                1,
                nearest,
                "not the nearest",
                "Only the one closest point counts. A diagonal step is longer than a straight one.",
                f"The nearest patient, at {ranked[0][0]}, is **{names[nearest]}**.",
            ),
            Number(
                prompt=f"How many of the {k} nearest neighbours are {names[0]}?",
                answer=votes,
                decimals=0,
                responses=[
                    NumberResponse(
                        value=k - votes, mistake="counted the other class", feedback="Count the triangles."
                    )
                ],
                solution=markdown_table(["Neighbour", "Distance", "Class"], ranked),
            ),
            prediction(
                k,
                winner,
                *slip,
                f"The vote is {votes} {names[0]} to {k - votes} {names[1]}: **{names[winner]}**.",
            ),
        ],
        solution_figures=[
            picture(f"The same plot, with a circle around the {k} nearest.", away[k - 1 : k + 1].mean())
        ],
    )


@generator
def scaled_neighbour(rng: np.random.Generator) -> Choice:
    """Which patient is nearest once the features are standardised."""
    spreads = np.array([pick(rng, (40, 50, 60)), pick(rng, (0.4, 0.5, 0.6))])
    means = np.array([250, 37.2])
    new = rng.integers(-1, 2, 2) / 2
    gaps = rng.integers(-4, 5, (4, 2)) / 2
    scaled, raw = np.hypot(*gaps.T), np.hypot(*(gaps * spreads).T)
    require(scaled.min() > 0 and np.diff(np.sort(scaled)).min() > 0.15)
    require(np.diff(np.sort(raw))[0] > 5 and raw.argmin() != scaled.argmin())
    names = [f"Patient {letter}" for letter in ascii_uppercase[: len(gaps)]]
    values = means + np.vstack([new, new + gaps]) * spreads
    options = [Option(text=name, correct=bool(i == scaled.argmin())) for i, name in enumerate(names)]
    options[raw.argmin()] = Option(
        text=names[raw.argmin()],
        mistake="unscaled distance",
        feedback="In raw units the platelet count drowns the temperature. Divide each difference by its "
        "feature's standard deviation first.",
    )
    return Choice(
        prompt=paragraphs(
            f"In the training rows, the platelet count has mean {means[0]:g} and standard deviation "
            f"{spreads[0]:g}. Temperature has mean {means[1]:g} and standard deviation {spreads[1]:g}.",
            markdown_table(
                ["Patient", "Platelets (10⁹/L)", "Temperature (°C)"],
                [
                    [name, fixed(count, 0), fixed(heat, 2)]
                    for name, (count, heat) in zip(["New patient", *names], values, strict=True)
                ],
            ),
            "Who is nearest to the new patient, by Euclidean distance, once both are **standardised**?",
        ),
        options=options,
        shuffle=False,
        solution=paragraphs(
            "The means cancel in a difference, so divide each difference from the new patient by its "
            "feature's standard deviation.",
            markdown_table(
                ["Patient", "Platelets", "Temperature", "Distance"],
                [
                    [n, f"{a:g}", f"{b:g}", fixed(d, 2)]
                    for n, (a, b), d in zip(names, gaps, scaled, strict=True)
                ],
            ),
            f"**{names[scaled.argmin()]}** is nearest.",
        ),
    )


@generator
def regression(rng: np.random.Generator, *, k: Annotated[int, Field(ge=3, le=5)] = 3) -> Number:
    """Predict a quantity as the mean of the k nearest patients' values."""
    new, *rest = sample(rng, range(30, 86), k + 5)
    ages = np.array(rest)
    pressures = np.round(100 + 0.55 * ages + rng.normal(0, 9, len(ages))).astype(int)
    away = abs(ages - new)
    order = away.argsort(kind="stable")
    require(np.diff(away[order])[[0, k - 1]].all())
    near = pressures[order[:k]]
    return number(
        near.mean(),
        [
            Mistake("everyone averaged", pressures.mean(), f"Only the {k} nearest in age count."),
            Mistake("nearest only", near[0], f"That is one neighbour's value. Use all {k}."),
            Mistake(
                "feature for target",
                ages[order[:k]].mean(),
                "Find neighbours by age, then average their pressures.",
            ),
            Mistake(
                "sum for mean",
                near.sum(),
                f"You added up {k} values. That is the neighbours' total. Divide by how many there are.",
            ),
        ],
        decimals=1,
        unit="mmHg",
        prompt=paragraphs(
            "A k-NN model predicts systolic blood pressure from age alone. These are its training rows.",
            markdown_table(["Age (years)", "Pressure (mmHg)"], zip(ages, pressures, strict=True)),
            f"With $k = {k}$ and equal weights, what does it predict for a patient aged {new}?",
        ),
        solution=paragraphs(
            f"The {k} ages nearest to {new} are {', '.join(map(str, ages[order[:k]]))}. "
            "The prediction is the mean of those patients' pressures:",
            f"$({' + '.join(map(str, near))}) / {k} = {fixed(near.mean(), 1)}$",
        ),
    )
