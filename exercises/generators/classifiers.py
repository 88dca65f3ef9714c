"""Choosing a classifier by eye. Every key comes from fitting the models on offer to the plotted points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from exercises.generators.support import candidates, clarity, patterns
from exercises.generators.support.candidates import FOLDS, FOREST, NEIGHBOUR, Candidate, cross_validated
from exercises.generators.support.patterns import AXES
from exercises.generators.support.settings import CONDITIONS, MARKER_LABELS
from grader import plots
from grader.generating import generator, paragraphs, pick, redraw, require
from grader.questions import Choice, Figure, Option, Table

# The winner's least cross-validated accuracy, and its least lead.
_GOOD = 0.83
_LEAD = 0.08
# The least share of the area around the points on which each rival's regions differ from the key's.
_VISIBLE = 0.08


@generator
def which_fits(rng: np.random.Generator) -> Choice:
    """Choose the classifier that suits a scatter plot."""
    names = pick(rng, CONDITIONS).classes
    contest, offered = clarity.contest(rng)
    winner, *rivals = offered
    # Strays are what shows a model that memorises to be the wrong choice.
    strays = 16 if {NEIGHBOUR, FOREST} & set(rivals) else 0

    def draw() -> tuple[NDArray, NDArray, dict[Candidate, float], dict[Candidate, NDArray]]:
        points, classes = patterns.draw(rng, contest.pattern, 120, strays)
        scores = {winner: cross_validated(winner, points, classes)}
        require(scores[winner] >= _GOOD)
        maps = {winner: plots.class_map(winner.fit(points, classes), AXES, detail=2)}
        # The likeliest to spoil the variant goes first and the slowest last.
        for rival in sorted(rivals, key=lambda candidate: (candidate is FOREST) - (candidate is NEIGHBOUR)):
            scores[rival] = cross_validated(rival, points, classes)
            require(scores[rival] <= scores[winner] - _LEAD)
            maps[rival] = plots.class_map(rival.fit(points, classes), AXES, detail=2)
            require(clarity.difference(maps[winner], maps[rival], points) >= _VISIBLE)
        return points, classes, scores, maps

    points, classes, scores, maps = redraw(draw)
    figure = _plot(
        lambda ax: plots.scatter(ax, points, classes, names, size=5.5),
        f"Scatter plot of {len(points)} patients in two classes, by two markers.",
        plots.point_table(points, classes, names, MARKER_LABELS),
    )
    noise = " A model that bends to fit the strays gets their neighbours wrong." * bool(strays)
    return Choice(
        prompt=f"The plot shows two blood markers of {len(points)} simulated patients. "
        f"Which model would be the **most accurate on new patients** like these, as judged by "
        f"{FOLDS}-fold cross-validation? Each model gets only the two markers. "
        "Any points that stray from the pattern are noise.",
        figures=[figure],
        options=_options(offered, winner, "How would that fare on new points from this pattern?"),
        solution=paragraphs(f"**{winner.text}.** {contest.reason}{noise}", candidates.score_table(scores)),
        solution_figures=[candidates.comparison(maps, scores, points, classes, names)],
    )


@generator
def which_drew(rng: np.random.Generator) -> Choice:
    """Name the classifier that drew a decision boundary."""
    names = pick(rng, CONDITIONS).classes
    author, *rivals = offered = clarity.line_up(rng)

    def draw() -> tuple[NDArray, NDArray, dict[Candidate, NDArray], NDArray]:
        points, classes = patterns.draw(rng, patterns.bay, 60, strays=6)
        fine = plots.class_map(author.fit(points, classes), AXES)
        maps = {author: fine[::2, ::2]}
        require(clarity.shows_its_hand(author, maps[author]))
        for rival in sorted(rivals, key=lambda candidate: candidate is FOREST):
            maps[rival] = plots.class_map(rival.fit(points, classes), AXES, detail=2)
            require(clarity.difference(maps[author], maps[rival], points) >= _VISIBLE)
        return points, classes, maps, fine

    points, classes, maps, fine = redraw(draw)
    scores = {candidate: cross_validated(candidate, points, classes) for candidate in offered}

    def picture(ax: Axes) -> None:
        plots.regions(ax, fine, AXES, label=f"predicted {names[0]}")
        plots.scatter(ax, points, classes, names, size=5.5)

    patients = plots.point_table(points, classes, names, MARKER_LABELS)
    figure = _plot(
        picture,
        f"Scatter plot of {len(points)} patients in two classes, with a model's decision boundary. "
        "The data table lists the patients, then points on the boundary.",
        Table(header=patients.header, rows=patients.rows + _boundary_rows(fine)),
    )
    return Choice(
        prompt=f"One of these models was fitted to the {len(points)} simulated patients in the plot. "
        f"It predicts *{names[0]}* wherever the plot is shaded. **Which model drew this boundary?**",
        figures=[figure],
        options=_options(offered, author, "Is that what this boundary looks like?"),
        solution=paragraphs(
            f"**{author.text}.** It draws {author.draws}. The shape names the model, "
            "which need not be the one with the best cross-validated accuracy.",
            candidates.score_table(scores),
        ),
        solution_figures=[candidates.comparison(maps, scores, points, classes, names)],
    )


def _plot(draw: plots.Draw, alt: str, table: Table) -> Figure:
    return plots.plot(
        draw, alt=alt, x_label=MARKER_LABELS[0], y_label=MARKER_LABELS[1], axes=AXES, table=table
    )


def _options(offered: Sequence[Candidate], key: Candidate, nudge: str) -> list[Option]:
    return [
        Option(text=c.text, correct=True)
        if c is key
        else Option(
            text=c.text, mistake=f"wrongly chose {c.name}", feedback=f"That model draws {c.draws}. {nudge}"
        )
        for c in sorted(offered, key=lambda candidate: candidate.text)
    ]


def _boundary_rows(found: NDArray) -> list[list[str]]:
    """Return where the boundary crosses a grid of lines, for someone who cannot see it."""
    every = len(found) // 12
    lines = np.arange(every // 2, len(found), every)
    crossings = [(x + 0.5, lines[y]) for y, x in np.argwhere(np.diff(found[lines], axis=1))]
    crossings += [(lines[x], y + 0.5) for y, x in np.argwhere(np.diff(found[:, lines], axis=0))]
    scale = AXES.x[1] / (len(found) - 1)
    return [[f"{x * scale:.2f}", f"{y * scale:.2f}", "(boundary)"] for x, y in sorted(crossings)]
