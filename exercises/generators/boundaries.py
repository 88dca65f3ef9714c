"""Linear boundaries: logistic regression's probabilities, and a support vector machine's margin."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit

from exercises.generators.support.settings import CONDITIONS, MARKER_LABELS, MEASUREMENTS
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
from grader.questions import Choice, Choices, Option, Parts, Region

_NO_INTERCEPT = "left out the intercept"
# In a panel, a unit is then as long across as it is up.
_AXES = Region(x=(-0.25, 10.25), y=(0, 10))


class _Line(NamedTuple):
    """Through `centre`, and square to the direction `angle`, in which the first class lies."""

    centre: np.ndarray
    angle: float

    @property
    def normal(self) -> np.ndarray:
        return np.array([np.cos(self.angle), np.sin(self.angle)])

    def depth(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) @ self.normal

    def __str__(self) -> str:
        a, b = self.normal
        return f"{a:.3f} × A {'-' if b < 0 else '+'} {abs(b):.3f} × B = {self.centre @ self.normal:.3f}"


@generator
def probability(rng: np.random.Generator) -> Parts:
    """A patient's score and probability, from a logistic regression's weights."""
    condition = pick(rng, CONDITIONS).name
    measured = sample(rng, MEASUREMENTS, 2)
    features = [*(f"{m.name} ({m.unit})" for m in measured), "Exercise (hours a week)"]
    values = np.array([*(rng.integers(m.low, m.high + 1) for m in measured), rng.integers(1, 8)])
    weights = np.array([*rng.integers(1, 7, 2), -5 * rng.integers(2, 9)]) / 100
    intercept = round(rng.uniform(-2.5, 2.5) - float(weights @ values), 1)
    z = round(intercept + float(weights @ values), 2)
    chance = expit(z)
    return Parts(
        prompt=paragraphs(
            f"A made-up logistic regression gives the probability that a patient has {condition}. "
            f"Its intercept is ${intercept:g}$, and its weights apply to the values as they stand.",
            markdown_table(
                ["Feature", "Weight", "This patient"],
                zip(features, (f"${weight:g}$" for weight in weights), values, strict=True),
            ),
        ),
        parts=[
            number(
                z,
                [
                    Mistake(
                        _NO_INTERCEPT,
                        z - intercept,
                        f"You left out {intercept:g}. Add the intercept to the weighted sum.",
                    ),
                    Mistake(
                        "lost minus sign",
                        intercept + float(abs(weights) @ values),
                        "A negative weight lowers the score.",
                    ),
                ],
                decimals=2,
                name="z",
                prompt="What is this patient's score, $z$?",
                solution=f"$z = {_weighted_sum(intercept, weights, values)} = {fixed(z, 2)}$",
            ),
            number(
                chance,
                [
                    Mistake("the other class", 1 - chance, "Mind the sign: the formula has $e^{-z}$."),
                    Mistake(
                        "odds for probability",
                        np.exp(z),
                        f"Your score was {z:g}. $e^z$ is the odds, not the probability.",
                    ),
                    Mistake(
                        "score for probability",
                        z,
                        f"You stopped at the score, {z:g}. Pass the score through the logistic function.",
                    ),
                ],
                follows="1 / (1 + exp(-z))",
                prompt=f"What is the probability that the patient has {condition}?",
                solution=f"$1 / (1 + e^{{-z}}) = 1 / (1 + e^{{{fixed(-z, 2)}}}) = {fixed(chance)}$",
            ),
        ],
    )


@generator
def band_of_doubt(rng: np.random.Generator) -> Choices:
    """Which patients a logistic regression is unsure about."""
    weights = np.array([pick(rng, (0.5, 1, 1.5)), pick(rng, (-1, -0.5, 0.5, 1))])
    intercept = pick(rng, (-2, 2)) - round(5 * weights.sum())
    require(abs(intercept) >= 2)
    low, high = pick(rng, ((0.2, 0.8), (0.1, 0.9)))
    spots = np.mgrid[0:10, 0:10].reshape(2, -1).T
    scores = intercept + spots @ weights
    inside = expit(abs(scores)) < high
    count = int(rng.integers(2, 4))
    # Those outside are close enough to need working out.
    pools = np.flatnonzero(inside), np.flatnonzero(~inside & (abs(scores) <= 4))
    chosen = rng.permutation([*sample(rng, list(pools[0]), count), *sample(rng, list(pools[1]), 5 - count)])
    names = [f"Patient {number}" for number in range(1, len(chosen) + 1)]
    options = [
        Option(text=name, mistake=_NO_INTERCEPT, feedback="Every score starts from the intercept.")
        if not inside[index] and expit(abs(scores[index] - intercept)) < high
        else Option(text=name, correct=bool(inside[index]))
        for name, index in zip(names, chosen, strict=True)
    ]
    edge = fixed(np.log(high / low), 2)
    return Choices(
        prompt=paragraphs(
            f"A logistic regression has the score $z = {_weighted_sum(intercept, weights, 'AB')}$, where $A$ "
            f"and $B$ are two markers. A clinic orders a second test when the probability is between {low} "
            f"and {high}.",
            markdown_table(
                ["Patient", *MARKER_LABELS],
                [[name, *row] for name, row in zip(names, spots[chosen], strict=True)],
            ),
            "Who gets a second test?",
        ),
        options=options,
        shuffle=False,
        solution=paragraphs(
            f"$1 / (1 + e^{{-z}})$ is in the band when $z$ is between $-{edge}$ and ${edge}$.",
            markdown_table(
                ["Patient", "Score", "Probability", "Second test"],
                [
                    [name, f"${scores[i]:g}$", fixed(expit(scores[i])), "**yes**" if inside[i] else "no"]
                    for name, i in zip(names, chosen, strict=True)
                ],
            ),
        ),
    )


@generator
def widest_margin(rng: np.random.Generator) -> Choice:
    """Which of four lines on a scatter plot a hard-margin support vector machine would draw."""
    names = pick(rng, CONDITIONS).classes
    points, classes, lines, margins = redraw(partial(_four_lines, rng))
    order = rng.permutation(len(lines))
    titles = [f"Line {letter}" for letter in ascii_uppercase[: len(lines)]]
    slips = [
        ("", ""),
        (
            "off centre",
            "This line is far from one class, but its margin is set by the nearest point of either.",
        ),
        ("any separating line", "It separates the classes, but another line leaves more room."),
        ("line that misclassifies", "A hard margin allows no point on the wrong side."),
    ]

    def draw(line: _Line, ax: Axes) -> None:
        plots.scatter(ax, points, classes, names, size=6)
        along = 20 * line.normal[::-1] * (-1, 1)
        ax.plot(*np.array([line.centre - along, line.centre + along]).T, color=plots.INK, lw=1.2)

    shown = dict(zip(titles, order, strict=True))
    figure = plots.panels(
        {title: partial(draw, lines[index]) for title, index in shown.items()},
        axes=_AXES,
        alt=f"The same {len(points)} patients four times, with marker A across and marker B up. "
        + " ".join(f"{title} is {lines[index]}." for title, index in shown.items()),
    )
    return Choice(
        prompt=f"Each panel shows the same patients: triangles are {names[0]} and circles {names[1]}. Which "
        "line does a linear support vector machine draw, if it has a hard margin and so allows no mistakes?",
        figures=[
            figure.model_copy(update={"table": plots.point_table(points, classes, names, MARKER_LABELS)})
        ],
        options=[
            Option(text=title, correct=bool(index == 0), mistake=slips[index][0], feedback=slips[index][1])
            for title, index in shown.items()
        ],
        shuffle=False,
        solution=paragraphs(
            "A line's margin is its distance from the nearest point. A panel is 10 units high.",
            markdown_table(
                ["Line", "Margin"],
                [
                    [
                        title,
                        fixed(margins[index], 2)
                        if margins[index] > 0
                        else "none: a point is on the wrong side",
                    ]
                    for title, index in shown.items()
                ],
            ),
            f"**{titles[order.argmin()]}** has the widest.",
        ),
    )


def _weighted_sum(intercept: float, weights: np.ndarray, values: Sequence[object] | np.ndarray) -> str:
    terms = (rf" {weight:+g} \times {value}" for weight, value in zip(weights, values, strict=True))
    return f"{intercept:g}{''.join(terms)}"


def _four_lines(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, list[_Line], list[float]]:
    """Return points, their classes, and lines with their margins: best, off centre, tilted and wrong."""
    rough = _Line(rng.uniform(4.3, 5.7, 2), rng.uniform(0, 2 * np.pi))
    # Two points face each other across the gap, so no line can beat the one that bisects them.
    pair = np.round(rough.centre + np.outer([1, -1], rough.normal) * rng.uniform(1.2, 1.6), 1)
    across, up = (pair[0] - pair[1]) / 2
    best, room = _Line(pair.mean(axis=0), np.arctan2(up, across)), np.hypot(across, up)
    spots = np.round(np.mgrid[1:10, 1:10].reshape(2, -1).T + rng.uniform(-0.2, 0.2, (81, 2)), 1)
    spots = spots[np.linalg.norm(spots[:, None] - pair, axis=2).min(axis=1) > 0.8]
    sides = [spots[abs(sign * best.depth(spots) - room - 1.3) < 1.2] for sign in (1, -1)]
    require(min(map(len, sides)) >= 6)
    points = np.vstack([pair, *(rng.choice(side, 6, replace=False) for side in sides)])
    classes = (best.depth(points) < 0).astype(int)

    def margin(line: _Line) -> float:
        return float((line.depth(points) * (1 - 2 * classes)).min())

    def tilted(low: float, high: float) -> _Line:
        line = _Line(best.centre + rng.uniform(-0.5, 0.5, 2), best.angle + rng.uniform(-1.2, 1.2))
        require(low < margin(line) < high and abs(line.angle - best.angle) > 0.2)
        return line

    shifted = _Line(best.centre + pick(rng, (-0.65, 0.65)) * room * best.normal, best.angle)
    lines = [best, shifted, redraw(partial(tilted, 0.3, room / 2)), redraw(partial(tilted, -1.5, -0.4))]
    return points, classes, lines, [margin(line) for line in lines]
